/** The calls of BINDINGS.md, without their pointers. Implement it to run `hookonce.wasm` on a runtime of your own. */
export interface Engine {
  parse(payload: Uint8Array, options: Uint8Array): Uint8Array;
  serialize(event: Uint8Array, request: Uint8Array): Uint8Array;
  /** Gives an unsigned number. */
  scan(state: number, piece: Uint8Array): number;
}

type Call = (...numbers: number[]) => number;
type Exports = Record<"abi_version" | "alloc" | "dealloc" | "parse" | "serialize" | "scan", Call> & {
  memory: { buffer: ArrayBuffer };
};

const ABI_VERSION = 1;

/** An engine over the exports of an instance of `hookonce.wasm`. */
export function wasmEngine(instanceExports: object): Engine {
  const wasm = instanceExports as Exports;
  if (wasm.abi_version() !== ABI_VERSION) throw new Error(`this module is not hookonce's ABI ${ABI_VERSION}`);

  function lend<T>(bytes: Uint8Array, use: (pointer: number, length: number) => T): T {
    const pointer = wasm.alloc(bytes.length) >>> 0;
    if (pointer === 0) throw new RangeError("hookonce.wasm is out of memory");
    new Uint8Array(wasm.memory.buffer).set(bytes, pointer);
    const result = use(pointer, bytes.length);
    wasm.dealloc(pointer, bytes.length);
    return result;
  }

  const withResult = (call: Call) => (first: Uint8Array, second: Uint8Array) => {
    const pointer = lend(first, (...one) => lend(second, (...two) => call(...one, ...two))) >>> 0;
    const length = new DataView(wasm.memory.buffer).getUint32(pointer, true);
    const result = new Uint8Array(wasm.memory.buffer, pointer + 4, length).slice();
    wasm.dealloc(pointer, 4 + length);
    return result;
  };

  return {
    parse: withResult(wasm.parse),
    serialize: withResult(wasm.serialize),
    scan: (state, piece) => lend(piece, (...bytes) => wasm.scan(state, ...bytes)) >>> 0,
  };
}
