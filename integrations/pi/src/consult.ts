// /advise and /plan, with the menu for a seat that fails.

import { convertToLlm, type ExtensionContext, serializeConversation } from "@earendil-works/pi-coding-agent";
import { drive, Refusal, type Run } from "./binary.ts";
import { configure, type Mode, pickModel } from "./config.ts";

/** The most of the conversation that a seat is sent, in characters. */
const maxContext = 100_000;

function conversation(ctx: ExtensionContext): string {
  const all = serializeConversation(convertToLlm(ctx.sessionManager.buildSessionProjection().messages)).trim();
  if (all.length <= maxContext) return all;
  ctx.ui.notify(`The seat gets the last ${maxContext} characters of this conversation.`, "warning");
  return `[The start of the conversation is left out.]\n${all.slice(-maxContext)}`;
}

/**
 * Runs a mode until it is done or waits for pi's own agent. It returns nothing
 * if the user skips it. Only the user's answer puts another model in the seat.
 */
export async function consult(ctx: ExtensionContext, mode: Mode, request: string): Promise<Run | undefined> {
  const context = conversation(ctx);
  if (!context && !request) throw new Error(`There is no conversation yet. Say what you want after /${mode}.`);
  const input = [...(context ? ["--context", "-"] : []), "--", request];
  let model: string[] = [];
  let run: Run | undefined;
  for (;;) {
    let cause: string;
    try {
      run = await (run ? drive(ctx, "resume", [run.run, ...model]) : drive(ctx, mode, [...model, ...input], context));
      if (run.state !== "stopped") return run;
      cause = run.causes?.join("\n") ?? "The run stopped.";
    } catch (error) {
      if (!(error instanceof Refusal) || !(error.status ?? run)) throw error;
      cause = error.error;
    }
    if (!ctx.hasUI) throw new Error(cause);
    const next = await recover(ctx, mode, cause);
    if (!next) return undefined;
    model = ["--model", next];
  }
}

/** Puts the failure menu, and returns the model to go on with. */
async function recover(ctx: ExtensionContext, mode: Mode, cause: string): Promise<string | undefined> {
  const ways: Record<string, () => Promise<string | undefined>> = {
    [`Skip ${mode}`]: () => Promise.resolve(undefined),
    "Seat another model this once": () => pickModel(ctx),
    [`Reconfigure ${mode}`]: () => configure(ctx, mode),
    "Let the main agent handle it": () => Promise.resolve("host"),
  };
  return ways[(await ctx.ui.select(cause, Object.keys(ways))) ?? ""]?.();
}
