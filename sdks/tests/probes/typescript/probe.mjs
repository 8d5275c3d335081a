import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import * as hook from "hookonce";

function answerOf({ action, message, input, output, stdout, stderr, exitCode, ...extras }) {
  const builders = {
    approve: () => hook.approve(extras),
    block: () => hook.block(message, extras),
    modify: () => hook.modify(input, extras),
    context: () => hook.context(extras.context, extras),
    ask: () => hook.ask(message, { ...extras, input }),
    skip_prompt: () => hook.skipPrompt(extras),
    replace_output: () => hook.replaceOutput(output, extras),
    keep_working: () => hook.keepWorking(message, extras),
    halt: () => hook.halt(message, extras),
    native: () => hook.native(stdout, stderr, exitCode),
  };
  return builders[action]();
}

function outcome({ stdin, env, caller, answer }) {
  const result = {};
  try {
    result.event = hook.parse(Buffer.from(stdin, "hex"), { env, caller });
    result.canBlock = result.event.can("block");
    result.response = hook.render(result.event, answerOf(answer));
  } catch (error) {
    result.error = { kind: error.name, message: error.message };
  }
  return JSON.stringify(result);
}

// Nothing of the SDK's own engine: a new instance for every call, which also shows that no state is kept.
function ownEngine() {
  const module = new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve("hookonce/hookonce.wasm")));
  const call = (name, ...inputs) => {
    const { memory, alloc, ...calls } = new WebAssembly.Instance(module).exports;
    const numbers = inputs.flatMap((input) => {
      if (typeof input === "number") return [input];
      const pointer = alloc(input.length);
      Buffer.from(memory.buffer).set(input, pointer);
      return [pointer, input.length];
    });
    const result = calls[name](...numbers) >>> 0;
    const bytes = Buffer.from(memory.buffer);
    console.error(`own ${name}`);
    return name === "scan" ? result : bytes.subarray(result + 4, result + 4 + bytes.readUInt32LE(result));
  };
  return Object.fromEntries(["parse", "serialize", "scan"].map((name) => [name, call.bind(null, name)]));
}

function brokenEngine() {
  const fail = () => {
    throw new Error("boom");
  };
  return { parse: fail, serialize: fail, scan: fail };
}

const [mode, onError, deadline] = process.argv.slice(2);
if (mode === "batch") {
  for (const line of readFileSync(0, "utf8").trim().split("\n")) console.log(outcome(JSON.parse(line)));
} else if (mode === "run-crash") {
  hook.run(() => Promise.reject(new Error("boom")), { onError });
} else if (mode === "slow") {
  const forever = () => {
    for (;;);
  };
  hook.run(forever, { onError, deadlineMs: deadline && Number(deadline) });
} else {
  const engine = { "own-runtime": ownEngine, "broken-engine": brokenEngine }[mode]?.();
  const event = await hook.read({ onError, engine });
  console.log("stray");
  if (mode === "read-slow") for (;;);
  while (mode === "child") {
    const child = (await import("node:child_process")).spawn(process.env.PROBE_SCRIPT, {
      shell: true,
      stdio: "inherit",
    });
    if ((await new Promise((resolve) => child.on("exit", resolve))) === 0) break;
  }
  if (mode === "crash") throw new Error("boom");
  if (mode === "exit") process.exit(1);
  if (mode === "wrong") hook.respond(hook.keepWorking("on"));
  if (mode === "size") hook.respond(hook.block(String((event.output?.text ?? event.files[0].newText).length)));
  if (mode === "echo") hook.respond(hook.modify({ ...event.input, command: "b" }));
  hook.respond(hook.block(mode === "large" ? "x".repeat(3e6) : event.commands[0]));
}
