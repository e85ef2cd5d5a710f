// The scrolling overlay that shows a plan.

import { type ExtensionContext, getMarkdownTheme, type Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  type KeyId,
  Markdown,
  matchesKey,
  truncateToWidth,
  type TUI,
  type TuiMouseEvent,
  type TuiMouseEventResult,
  visibleWidth,
} from "@earendil-works/pi-tui";

const heightPercent = 85;
const wheelLines = 3;

/** Replaces the characters that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** Shows Markdown over the conversation until the user closes it. */
export async function view(ctx: ExtensionContext, title: string, markdown: string): Promise<void> {
  const body = new Markdown(printable(markdown), 1, 0, getMarkdownTheme());
  await ctx.ui.custom<undefined>((tui, theme, _keys, done) => new Viewer(tui, theme, printable(title), body, done), {
    overlay: true,
    overlayOptions: { width: "90%", maxHeight: `${heightPercent}%`, anchor: "center" },
  });
}

class Viewer implements Component {
  private top = 0;
  private length = 0;

  constructor(
    private readonly tui: TUI,
    private readonly theme: Theme,
    private readonly title: string,
    private readonly body: Markdown,
    private readonly close: (result: undefined) => void,
  ) {}

  /** The rows between the two borders. */
  private get page(): number {
    return Math.max(1, Math.floor((this.tui.terminal.rows * heightPercent) / 100) - 2);
  }

  private moveTo(top: number): void {
    this.top = Math.max(0, Math.min(top, this.length - this.page));
  }

  private scroll(lines: number): void {
    this.moveTo(this.top + lines);
    this.tui.requestRender();
  }

  render(width: number): string[] {
    const inner = Math.max(1, width - 2);
    const lines = this.body.render(inner);
    this.length = lines.length;
    this.moveTo(this.top); // the terminal may have been resized
    const shown = lines.slice(this.top, this.top + this.page);
    const border = (s: string) => this.theme.fg("border", s);
    const edge = (left: string, label: string, right: string) => {
      const fitted = truncateToWidth(` ${label} `, inner);
      return border(left) + this.theme.fg("accent", fitted) + border("─".repeat(inner - visibleWidth(fitted)) + right);
    };
    const place = `${Math.min(this.top + 1, this.length)}-${this.top + shown.length} of ${this.length}`;
    return [
      edge("╭", this.title, "╮"),
      ...shown.map((line) => border("│") + truncateToWidth(line, inner, "", true) + border("│")),
      edge("╰", `${place} · ↑↓ PgUp PgDn Home End · Esc closes`, "╯"),
    ];
  }

  handleInput(data: string): void {
    const moves: [KeyId, number][] = [
      ["up", -1],
      ["down", 1],
      ["pageUp", -this.page],
      ["pageDown", this.page],
      ["home", -Infinity],
      ["end", Infinity],
    ];
    const move = moves.find(([key]) => matchesKey(data, key));
    if (move) this.scroll(move[1]);
    // Outside pi's full-screen mode the wheel arrives as the terminal's own report.
    else if (data.startsWith("\x1b[<64;")) this.scroll(-wheelLines);
    else if (data.startsWith("\x1b[<65;")) this.scroll(wheelLines);
    else if ((["escape", "q", "ctrl+c"] as const).some((key) => matchesKey(data, key))) this.close(undefined);
  }

  handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
    if (!event.wheelDelta) return undefined;
    this.scroll(event.wheelDelta);
    return { handled: true };
  }

  invalidate(): void {
    this.body.invalidate();
  }
}
