import type { Deadline } from "./deadline.js";
import { answerRequest, unwrapped } from "./event.js";
import type { Answer, OnError, Response } from "./generated/types.js";
import { appendLine, finishWriting, writeWhole } from "./outputs.js";
import type { Source } from "./source.js";

/** The one event of this process, and its answer. */
export class Exchange {
  /** Set once there is an answer. */
  exitCode?: number;

  constructor(
    readonly source: Source,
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
    return this.#send({ failure: { onError: this.onError, cause } });
  }

  deadline(limitMs: number): Deadline {
    return {
      remainingMs: () => limitMs - this.#elapsedMs(),
      expire: () => {
        finishWriting();
        return process.exit(this.fail(`the hook did not answer within ${limitMs} ms`));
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
    this.exitCode = response.exitCode;
    writeWhole(response.stdout, response.stderr);
    for (const warning of response.warnings) {
      if (!response.stderr.includes(warning)) console.error("hookonce: %s", warning);
    }
    if (process.env.HOOKONCE_TRACE) this.#trace(process.env.HOOKONCE_TRACE, request);
    return this.exitCode;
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
