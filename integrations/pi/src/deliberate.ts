// Registers the commands, and brings their results into the conversation.

import { readFile } from "node:fs/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { drive, exec, type Output, parse, type Run, stopAll, watch, words } from "./binary.ts";
import { configArguments, configCommand } from "./config.ts";
import { consult } from "./consult.ts";
import { decide, otherProtocols, planProtocols, start } from "./protocols.ts";
import { refresh, remember, savedPlan, viewPlan } from "./saved.ts";
import { printable } from "./viewer.ts";

export default function (pi: ExtensionAPI): void {
  /** The run whose seat pi's own agent is filling. */
  let hosted: string | undefined;

  function say(content: string, triggerTurn = false): void {
    pi.sendMessage({ customType: "deliberate", content: printable(content), display: true }, { triggerTurn, deliverAs: "followUp" });
  }

  async function show(ctx: ExtensionContext, run: Run): Promise<void> {
    say(fenced(await exec(ctx, ["show", run.run])));
    await remember(pi, ctx, run);
  }

  function command(name: string, description: string, handle: (ctx: ExtensionContext, line: string) => Promise<void>): void {
    pi.registerCommand(name, { description, handler: (line, ctx) => reported(ctx, handle(ctx, line.trim())) });
  }

  for (const [mode, description] of [
    ["advise", "Get a second opinion, with checked evidence"],
    ["plan", "Have a read-only seat research and write a plan"],
  ] as const) {
    command(mode, description, async (ctx, request) => {
      const run = await consult(ctx, mode, request);
      if (run?.hosts?.[0]) {
        hosted = run.run;
        say(`Fill this seat yourself, and change no code. Run \`deliberate next ${run.run} --seat ${run.hosts[0]}\` and do as it says.`, true);
      } else if (run && mode === "advise") {
        const advice = await readFile(run.record, "utf8");
        say(`${advice}\nWeigh this second opinion against the code, say where it is weak, and give your own recommendation. Change nothing.`, true);
      } else if (run) {
        await show(ctx, run);
      }
    });
  }

  for (const [name, description] of Object.entries({ ...planProtocols, ...otherProtocols })) {
    command(name, description, async (ctx, line) => {
      const args = name in planProtocols ? withPlan(ctx, words(line)) : words(line);
      await show(ctx, await decide(ctx, await start(ctx, name, args)));
    });
  }
  command("check", "Lint a plan against the code, with no model", async (ctx, line) => {
    say(fenced(await watch(ctx, ["check", ...withPlan(ctx, words(line))])));
  });
  command("deliberate", "Run any other command, such as resume, decide, undo or doctor", async (ctx, line) => {
    const [name = "help", ...args] = words(line);
    if (name === "resume" || name === "decide") await show(ctx, await decide(ctx, await drive(ctx, name, args)));
    else say(fenced(await watch(ctx, [name, ...args])));
  });

  command("plan-view", "Read the saved plan", viewPlan);
  pi.registerShortcut("ctrl+alt+p", { description: "Read the saved plan", handler: (ctx) => reported(ctx, viewPlan(ctx)) });

  pi.registerCommand("deliberate-config", {
    description: "Choose the models, thinking levels and tools",
    getArgumentCompletions: (prefix) =>
      configArguments.filter((value) => value.startsWith(prefix)).map((value) => ({ value, label: value })),
    handler: (line, ctx) => reported(ctx, configCommand(ctx, words(line)).then(() => refresh(ctx))),
  });

  async function enterBranch(_event: unknown, ctx: ExtensionContext): Promise<void> {
    hosted = undefined;
    await refresh(ctx);
  }
  pi.on("session_start", enterBranch);
  pi.on("session_tree", enterBranch);
  pi.on("session_shutdown", stopAll);
  pi.on("agent_end", async (_event, ctx) => {
    if (!hosted) return;
    const run = parse(await exec(ctx, ["show", "--json", hosted])) as Run;
    if (run.state !== "done") return;
    hosted = undefined;
    await remember(pi, ctx, run);
  });
}

/** Puts the saved plan first, where the arguments do not begin with a file. */
function withPlan(ctx: ExtensionContext, args: string[]): string[] {
  const plan = savedPlan(ctx)?.path;
  return plan && (args[0]?.startsWith("-") ?? true) ? [plan, ...args] : args;
}

/** Shows a failure as a message, where pi would take it for a fault of the extension. */
async function reported(ctx: ExtensionContext, work: Promise<unknown>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (!ctx.hasUI || !(error instanceof Error)) throw error;
    ctx.ui.notify(printable(error.message), "error");
  }
}

/** Returns a command's output as Markdown that shows it as it is. */
function fenced({ stdout, stderr }: Output): string {
  const text = (stderr + stdout).trimEnd();
  const fence = (text.match(/`+/g) ?? []).reduce((longest, run) => (run.length < longest.length ? longest : `${run}\``), "```");
  return `${fence}\n${text}\n${fence}`;
}
