// What the runtime supplies. An `import` of one of its modules loads every part of it, which is slow.

/** Before Node 20.16, it is there only after `findBuiltins`. */
export let builtin: NodeJS.Process["getBuiltinModule"] = process.getBuiltinModule;

export async function findBuiltins(): Promise<void> {
  builtin ??= (await import("node:module")).createRequire(process.execPath);
}

/** Bun and Deno have Node's public interface, and little of what is behind it. */
export const isNode = () => !("Bun" in globalThis || "Deno" in globalThis);

export const deno = () => (globalThis as { Deno?: { stdout: object } }).Deno;

export interface Stdio {
  type: string;
  fd?: number;
}

interface SpawnOptions {
  stdio: Stdio[];
  timeout?: number;
  killSignal?: number;
  detached?: boolean;
}

interface Bindings {
  pipe_wrap: { Pipe: new (kind: number) => { open(descriptor: number): number } };
  process_wrap: { Process: { prototype: { spawn(options: SpawnOptions): number } } };
  spawn_sync: { spawn(options: SpawnOptions): { pid: number; error?: number } };
}

/** Private to Node, and forbidden under its permission model, so it may throw. */
export const nodeBinding = <Name extends keyof Bindings>(name: Name) =>
  (process as unknown as { binding(name: Name): Bindings[Name] }).binding(name);

/** Only a hint, to skip slow work: where the runtime keeps no such list, any module may be loaded. */
export function mayHaveLoaded(name: string): boolean {
  const { moduleLoadList } = process as { moduleLoadList?: string[] };
  return !isNode() || !moduleLoadList || moduleLoadList.includes(`NativeModule ${name}`);
}

/** Puts `around` in the place of a method. What hangs on the method, as for `util.promisify`, stays. */
export function wrap<Owner extends object>(
  owner: Owner,
  name: string,
  around: (call: (given: unknown[]) => unknown, given: unknown[], receiver: Owner) => unknown,
): void {
  const method = Reflect.get(owner, name);
  if (typeof method !== "function") return;
  const apply = (_: unknown, receiver: Owner, given: unknown[]) =>
    around((changed) => Reflect.apply(method, receiver, changed), given, receiver);
  Reflect.set(owner, name, new Proxy(method, { apply }));
}

/** For what a hook can do without. */
export function ifPossible(work: () => void): void {
  try {
    work();
  } catch {}
}

export const errorCode = (error: unknown) => (error as { code?: string }).code;

let neverSignalled: Int32Array | undefined;

export function sleep(milliseconds: number): void {
  neverSignalled ??= new Int32Array(new SharedArrayBuffer(4));
  Atomics.wait(neverSignalled, 0, 0, milliseconds);
}
