// Runs the `deliberate` program, which holds every rule.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { CancellableLoader } from "@earendil-works/pi-tui";

/** What a command that starts or continues a run prints with --json. */
export interface Run {
  run: string;
  protocol: string;
  state: "running" | "waiting" | "stopped" | "done";
  record: string;
  files?: string[];
  causes?: string[];
  hosts?: string[];
  choices?: Choice[];
}

/** A question that a run has for the user. */
export interface Choice {
  id: string;
  question: string;
  details?: string[];
  options: string[];
  several?: boolean;
}

/** A command that did not start. It has a status if the fault is its seat's. */
export class Refusal extends Error {
  constructor(
    readonly error: string,
    readonly status?: string,
    hint?: string,
  ) {
    super(hint ? `${error}\nhint: ${hint}` : error);
  }
}

export interface Output {
  stdout: string;
  stderr: string;
}

interface Options {
  stdin?: string;
  signal?: AbortSignal;
  onLine?: (line: string) => void;
}

const running = new Set<AbortController>();

/** Stops every run that this extension has under way. Each can be resumed. */
export function stopAll(): void {
  for (const controller of running) controller.abort();
}

/** Runs a command to its end, whatever its exit code. */
export async function exec(ctx: ExtensionContext, args: string[], options: Options = {}): Promise<Output> {
  const child = spawn("deliberate", args, { cwd: ctx.cwd, windowsHide: true });
  options.signal?.addEventListener("abort", () => child.kill());
  try {
    await once(child, "spawn");
  } catch (cause) {
    throw new Error("The deliberate program could not be started. Install it, and put it on pi's PATH.", { cause });
  }
  child.stdin.on("error", () => undefined).end(options.stdin); // a refused command does not read it
  let stderr = "";
  createInterface(child.stderr).on("line", (line) => {
    stderr += `${line}\n`;
    options.onLine?.(line);
  });
  const [stdout] = await Promise.all([text(child.stdout), once(child, "close")]);
  return { stdout, stderr };
}

/** Is `exec` for a slow command: it shows progress, and in a terminal Esc stops it. */
export async function watch(ctx: ExtensionContext, args: string[], stdin?: string): Promise<Output> {
  const controller = new AbortController();
  const { signal } = controller;
  let show = (line: string) => {
    ctx.ui.setStatus("deliberate", line);
  };
  running.add(controller);
  const output = exec(ctx, args, {
    stdin,
    signal,
    onLine: (line) => {
      if (!signal.aborted) show(line);
    },
  }).finally(() => running.delete(controller));

  if (ctx.mode === "tui") {
    await ctx.ui.custom((tui, theme, _keys, done) => {
      const loader = new CancellableLoader(tui, (s) => theme.fg("accent", s), (s) => theme.fg("muted", s));
      show = (line) => {
        loader.setMessage(`${line} (Esc stops)`);
      };
      show("deliberate");
      loader.onAbort = () => {
        controller.abort();
      };
      output.then(done, done);
      return loader;
    });
  }
  const result = await output;
  ctx.ui.setStatus("deliberate", undefined);
  if (signal.aborted) throw new Error("Stopped. If a run had begun, /deliberate resume continues it.");
  return result;
}

/** Reads the output of a command that was given --json, and throws its refusal. */
export function parse({ stdout, stderr }: Output): unknown {
  if (!stdout.startsWith("{")) throw new Error((stdout + stderr).trim() || "deliberate ended without an answer.");
  const value = JSON.parse(stdout) as { error?: string; status?: string; hint?: string };
  if (value.error) throw new Refusal(value.error, value.status, value.hint);
  return value;
}

/** Starts or continues a run. */
export async function drive(ctx: ExtensionContext, command: string, args: string[], stdin?: string): Promise<Run> {
  return parse(await watch(ctx, [command, "--json", ...args], stdin)) as Run;
}

/** Splits a command's arguments at spaces that are not in quotes. No shell sees them. */
export function words(line: string): string[] {
  return Array.from(line.matchAll(/([^\s"'=]+=)?(?:"([^"]*)"|'([^']*)')|\S+/g), ([word, flag, double, single]) => {
    const quoted = double ?? single;
    return quoted === undefined ? word : (flag ?? "") + quoted;
  });
}
