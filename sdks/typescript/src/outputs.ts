// Writing the answer and the trace.
import { answerDescriptors } from "./descriptors.js";
import { builtin, errorCode, sleep } from "./node.js";

export interface Output {
  descriptor: number;
  bytes: Buffer;
  written: number;
}

export function outputsOf(stdout: string, stderr: string): Output[] {
  const outputs = [];
  if (stdout) outputs.push({ descriptor: answerDescriptors.stdout, bytes: Buffer.from(stdout), written: 0 });
  if (stderr) outputs.push({ descriptor: answerDescriptors.stderr, bytes: Buffer.from(stderr), written: 0 });
  return outputs;
}

/** Synchronously, so that all of it is out before the process exits. It goes on where a deadline interrupted it. */
export function writeWhole(outputs: Output[]): void {
  const { writeSync = builtin("node:fs").writeSync } = answerDescriptors;
  for (const output of outputs) {
    while (output.written < output.bytes.length) {
      const { descriptor, bytes, written } = output;
      try {
        // A write that has to wait takes all of it, and a deadline that passed meanwhile would lose the count.
        output.written = bytes.length;
        output.written = written + writeSync(descriptor, bytes, written);
      } catch (error) {
        output.written = written;
        if (errorCode(error) !== "EAGAIN") break; // nobody is listening; the exit code still stands
        sleep(1);
      }
    }
  }
}

/** In one write, so that the lines of hooks that run at once do not mix. */
export function appendLine(path: string, line: string): void {
  const fs = builtin("node:fs");
  const { O_WRONLY, O_APPEND, O_CREAT, O_NONBLOCK = 0 } = fs.constants;
  // Without O_NONBLOCK, a named pipe that nobody reads would hang the hook.
  const descriptor = fs.openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK, 0o600);
  try {
    if (fs.writeSync(descriptor, line) < line.length) throw new Error("the line was cut short");
  } finally {
    fs.closeSync(descriptor);
  }
}
