// The saved plan of each branch of a session: its widget, and /plan-view.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { relative } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Run } from "./binary.ts";
import { setting } from "./config.ts";
import { printable, view } from "./viewer.ts";

/** The key and the entry are those of pi-add-deliberate, whose sessions thus keep their plans. */
const key = "deliberate-plan";

interface Saved {
  path: string;
  /** The protocol that wrote it, where that is known. */
  protocol?: string;
}

/** Returns the plan that was last saved on this branch. */
export function savedPlan(ctx: ExtensionContext): Saved | undefined {
  return ctx.sessionManager
    .getBranch()
    .map((entry) => (entry.type === "custom" && entry.customType === key ? (entry.data as Partial<Saved> | null) : null))
    .findLast((data): data is Saved => typeof data?.path === "string");
}

/** Makes the plan that a run has written, if any, the saved plan of this branch. */
export async function remember(pi: ExtensionAPI, ctx: ExtensionContext, { files, protocol, state }: Run): Promise<void> {
  if (state !== "done" || !files?.[0] || !["plan", "consensus"].includes(protocol)) return;
  pi.appendEntry(key, { path: files[0], protocol, savedAt: new Date().toISOString() });
  await refresh(ctx);
}

function near(ctx: ExtensionContext, path: string): string {
  const short = relative(ctx.cwd, path);
  return printable(short.length < path.length ? short : path);
}

async function warning(ctx: ExtensionContext, { path, protocol = "plan" }: Saved): Promise<string | undefined> {
  if (!existsSync(path)) return "missing: the file is gone";
  if (protocol !== "plan") return undefined; // only that has a configured path
  // A plan can be read without the program or a valid config; the commands report those.
  const configured = (await setting(ctx, "plan").catch(() => undefined))?.saves_to;
  return configured && configured !== path ? `stale: plans are now saved as ${near(ctx, configured)}` : undefined;
}

/** Redraws the widget and the footer, and returns the warning that they show. */
export async function refresh(ctx: ExtensionContext): Promise<string | undefined> {
  const saved = savedPlan(ctx);
  const problem = saved && (await warning(ctx, saved));
  const label = saved && `Plan: ${near(ctx, saved.path)}${problem ? ` (${problem})` : ""}`;
  ctx.ui.setWidget(key, label ? [`${label} · /plan-view or Ctrl+Alt+P`] : undefined);
  ctx.ui.setStatus(key, saved && `plan: ${near(ctx, saved.path)}`);
  return problem;
}

/** Shows the saved plan as it is on disk now. */
export async function viewPlan(ctx: ExtensionContext): Promise<void> {
  const path = savedPlan(ctx)?.path;
  if (!path) {
    ctx.ui.notify("No plan has been saved on this branch. /plan writes one.", "warning");
    return;
  }
  const problem = await refresh(ctx);
  if (problem) ctx.ui.notify(`${near(ctx, path)} is ${problem}.`, "warning");
  if (!existsSync(path)) return;
  if (ctx.mode === "tui") await view(ctx, near(ctx, path) + (problem ? ` (${problem})` : ""), await readFile(path, "utf8"));
  else ctx.ui.notify(`The plan is in ${path}`, "info");
}
