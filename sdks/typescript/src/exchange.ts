import { endDescendants } from "./children.js";
import type { Deadline } from "./deadline.js";
import { answerRequest, unwrapped } from "./event.js";
import type { Answer, OnError, Response } from "./generated/types.js";
import { appendLine, type Output, outputsOf, writeWhole } from "./outputs.js";
import type { Source } from "./source.js";

/** The one event of this process, and its answer. */
export class Exchange {
  /** Set once there is an answer. */
  exitCode?: number;
  #outputs: Output[] = [];

  constructor(
    private source: Source,
    readonly onError: OnError,
    /** By `process.uptime`, in seconds. */
    readonly started: number,
  ) {}

  answer(answer: Answer): number {
    try {
      return this.#send(answerRequest(answer, this.source));
    } catch (error) {
      return this.fail(`wrong answer: ${(error as Error).message}`);
    }
  }

  fail(cause: string): number {
    try {
      return this.#send({ failure: { onError: this.onError, cause } });
    } catch {
      if (this.source.builtIn) {
        this.source = this.source.builtIn();
        return this.fail(cause);
      }
      // Most agents take this for a block.
      return this.#write("", `hookonce: ${cause}\n`, this.onError === "block" ? 2 : 0);
    }
  }

  deadline(limitMs: number): Deadline {
    return {
      remainingMs: () => limitMs - this.#elapsedMs(),
      expire: () => {
        const isLate = this.exitCode === undefined;
        writeWhole(this.#outputs);
        const code = this.fail(`the hook did not answer within ${limitMs} ms`);
        if (isLate) endDescendants();
        return process.exit(code);
      },
    };
  }

  #elapsedMs(): number {
    return Math.floor((process.uptime() - this.started) * 1000);
  }

  /** The first answer stands: a second would void both. */
  #send(request: object): number {
    if (this.exitCode !== undefined) return this.exitCode;
    const response = unwrapped<Response>(this.source.serialize(request));
    this.#write(response.stdout, response.stderr, response.exitCode);
    for (const warning of response.warnings) {
      if (!response.stderr.includes(warning)) console.error("hookonce: %s", warning);
    }
    if (process.env.HOOKONCE_TRACE) this.#trace(process.env.HOOKONCE_TRACE, request);
    return response.exitCode;
  }

  #write(stdout: string, stderr: string, exitCode: number): number {
    // With no call between these two, a deadline cannot part them.
    this.#outputs = outputsOf(stdout, stderr);
    this.exitCode = exitCode;
    writeWhole(this.#outputs);
    return exitCode;
  }

  #trace(path: string, request: object): void {
    const durationMs = this.#elapsedMs();
    try {
      const trace = { time: Date.now() - durationMs, durationMs };
      appendLine(path, unwrapped<string>(this.source.serialize({ ...request, trace })));
    } catch (error) {
      console.error("hookonce: cannot write the trace: %s", (error as Error).message);
    }
  }
}
