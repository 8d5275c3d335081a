// What the runtime supplies. An `import` of one of its modules loads every part of it, which is slow.

/** Before Node 20.16, it is there only after `findBuiltins`. */
export let builtin: NodeJS.Process["getBuiltinModule"] = process.getBuiltinModule;

export async function findBuiltins(): Promise<void> {
  builtin ??= (await import("node:module")).createRequire(process.execPath);
}

/** Bun and Deno have Node's public interface, and little of what is behind it. */
export const isNode = () => !("Bun" in globalThis || "Deno" in globalThis);

export const errorCode = (error: unknown) => (error as { code?: string }).code;

let neverSignalled: Int32Array | undefined;

export function sleep(milliseconds: number): void {
  neverSignalled ??= new Int32Array(new SharedArrayBuffer(4));
  Atomics.wait(neverSignalled, 0, 0, milliseconds);
}
