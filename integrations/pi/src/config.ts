// /deliberate-config, and the picker of pi's own models.

import { getSupportedThinkingLevels } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { exec, parse } from "./binary.ts";

export type Mode = "advise" | "plan";

/** What can be configured here. The default serves every other protocol. */
const targets = ["advise", "plan", "default"];

/** The arguments that /deliberate-config takes. */
export const configArguments = [...targets, "status", "clear", ...targets.map((target) => `clear ${target}`)];

/** One row of `deliberate config status --json`. */
interface Setting {
  kind: string;
  tools?: string[];
  allowed_tools: string[];
  path?: string;
  saves_to?: string;
}

async function config(ctx: ExtensionContext, ...args: string[]): Promise<Setting[]> {
  return (parse(await exec(ctx, ["config", "--json", ...args])) as { settings: Setting[] }).settings;
}

/** Returns the setting that is in effect for a target. */
export async function setting(ctx: ExtensionContext, target: string): Promise<Setting | undefined> {
  return (await config(ctx, "status")).find((s) => s.kind === target);
}

/** Asks for a model and its thinking level, and returns them as --model takes them. */
export async function pickModel(ctx: ExtensionContext): Promise<string | undefined> {
  const models = ctx.scopedModels.length > 0 ? ctx.scopedModels.map((s) => s.model) : ctx.modelRegistry.getAvailable();
  const names = models.map((m) => `${m.provider}/${m.id}`);
  const name = await ctx.ui.select("Which model may read this code?", [...names, "One outside pi…"]);
  if (name === undefined) return undefined;
  const model = models[names.indexOf(name)];
  if (!model) return (await ctx.ui.input("Its name, such as claude-code, codex@high or ollama/qwen3:4b"))?.trim();
  const levels = getSupportedThinkingLevels(model);
  const level = levels.length > 1 ? await ctx.ui.select("Thinking level", levels) : levels[0];
  return level && `pi/${name}@${level}`;
}

/** Asks for a target's values, saves them unless the user cancels, and returns the model. */
export async function configure(ctx: ExtensionContext, target: string): Promise<string | undefined> {
  const now = await setting(ctx, target);
  const model = await pickModel(ctx);
  if (!model || !now) return undefined;
  const flags = [`--model=${model}`];
  if (target !== "default") {
    const tools = await ctx.ui.input(`Tools, among ${now.allowed_tools.join(", ")} (empty keeps ${now.tools?.join(", ") ?? "all"})`);
    if (tools === undefined) return undefined;
    if (tools.trim()) flags.push(`--tools=${tools.trim().replace(/[\s,]+/g, ",")}`);
  }
  if (target === "plan") {
    const path = await ctx.ui.input(`Save plans as (empty keeps ${now.path ?? "PLAN.md"})`);
    if (path === undefined) return undefined;
    if (path.trim()) flags.push(`--path=${path.trim()}`);
  }
  await config(ctx, target, ...flags);
  return model;
}

const menu: Record<string, string> = {
  "Configure advise": "advise",
  "Configure plan": "plan",
  "Configure the other protocols": "default",
  Status: "status",
  "Clear mode": "clear",
};

/** Carries out /deliberate-config. */
export async function configCommand(ctx: ExtensionContext, args: string[]): Promise<void> {
  if (args.length > 0 && !configArguments.includes(args.join(" "))) {
    throw new Error(`/deliberate-config takes nothing, or one of: ${configArguments.join(", ")}`);
  }
  if (!ctx.hasUI) throw new Error("/deliberate-config needs pi's interface. In a script, use `deliberate config`.");
  const action = args[0] ?? menu[(await ctx.ui.select("Deliberate", Object.keys(menu))) ?? ""];
  if (!action) return;
  if (action === "clear") {
    const target = args[1] ?? (await ctx.ui.select("Clear which?", targets));
    if (!target) return;
    await config(ctx, "clear", target);
  } else if (action !== "status" && !(await configure(ctx, action))) {
    return;
  }
  const { stdout, stderr } = await exec(ctx, ["config", "status"]);
  ctx.ui.notify((stdout + stderr).trim(), stderr ? "error" : "info");
}
