// The protocols that seat several models, and the decisions that they wait for.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Choice, drive, Refusal, type Run } from "./binary.ts";
import { configure } from "./config.ts";
import { printable } from "./viewer.ts";

/** The commands whose first argument is a plan. */
export const planProtocols = {
  revise: "Mend a plan against the code and its spec",
  validate: "Have blind skeptics predict where a plan fails",
  settle: "Argue the last validation's one-vote findings",
  harden: "Revise, validate and settle a plan",
};

export const otherProtocols = {
  consensus: "Plan a task with a planner, an architect and a critic",
  ralplan: "The same as /consensus",
  peers: "Have two peers challenge each other on a question",
  panel: "Have reviewers mark a piece of prose",
  debate: "Have reviewers of prose argue out their differences",
};

/** Starts a protocol, and asks for a default model if there is none. */
export async function start(ctx: ExtensionContext, command: string, args: string[]): Promise<Run> {
  try {
    return await drive(ctx, command, args);
  } catch (error) {
    const unseated = error instanceof Refusal && error.error === "no model is chosen";
    if (unseated && ctx.hasUI && (await configure(ctx, "default"))) return drive(ctx, command, args);
    throw error;
  }
}

/** Puts a run's questions to the user, until it has none or one is left open. */
export async function decide(ctx: ExtensionContext, run: Run): Promise<Run> {
  while (run.state === "waiting" && run.choices?.length) {
    const flags: string[] = [];
    for (const choice of run.choices) {
      const answer = await ask(ctx, choice);
      if (!answer) break;
      flags.push(`--choose=${choice.id}=${answer}`);
    }
    const whole = flags.length === run.choices.length;
    if (flags.length > 0) run = await drive(ctx, "decide", [run.run, ...flags]);
    if (!whole) break;
  }
  return run;
}

async function ask(ctx: ExtensionContext, choice: Choice): Promise<string | undefined> {
  const title = printable([`${choice.id}: ${choice.question}`, ...(choice.details ?? [])].join("\n"));
  if (!choice.several) return ctx.ui.select(title, choice.options);
  const verdicts = choice.options.filter((option) => option === "accept" || option === "reject");
  const items = choice.options.filter((option) => !verdicts.some((verdict) => verdict === option));
  const answer = await ctx.ui.select(title, [...verdicts, "choose…"]);
  if (answer !== "choose…") return answer;
  return (await ctx.ui.editor("Keep those that you want", items.join(", ")))?.trim().replace(/[\s,]+/g, ",");
}
