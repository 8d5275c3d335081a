// `respond` exits at once, while a file stream writes later. This keeps what the hook has written.
import type { WriteStream } from "node:fs";
import { builtin, ifPossible, isNode, mayHaveLoaded, wrap } from "./node.js";

const LONGEST_WAIT_MS = 1000;

type Done = (error?: unknown) => void;
type Chunks = { chunk: Buffer }[];
type Stream = WriteStream & { fd: number; flags: string; mode: number; pos?: number; writableBuffer: Chunks };

/** Those that are open on regular files. */
const streams = new Set<Stream>();
const looked = new WeakSet<Stream>();

export const hasFileStreams = () => mayHaveLoaded("internal/fs/streams");

let isWatching = false;

// Only Node tells whether a file is still being opened on another thread. Elsewhere no stream may get that far.
if (!isNode()) ifPossible(watchFileStreams);

/** Loading the streams' code is slow, so that is left to a hook that uses them. */
export function watchFileStreams(): void {
  if (isWatching) return;
  const fs = builtin("node:fs");
  isWatching = true;
  if (hasFileStreams()) {
    wrapStreams();
    return;
  }
  let { writev } = fs;
  // Each new stream looks this function up, however its maker was imported.
  Object.defineProperty(fs, "writev", {
    set(value) {
      writev = value;
    },
    get() {
      if (hasFileStreams()) {
        Object.defineProperty(fs, "writev", { value: writev, writable: true });
        wrapStreams();
      }
      return writev;
    },
  });
}

function wrapStreams(): void {
  const prototype = builtin("node:fs").WriteStream.prototype as Stream;
  for (const method of ["write", "end"]) {
    wrap(prototype, method, (call, given, stream) => {
      track(stream);
      return call(given);
    });
  }
  wrap(prototype, "_destroy", (call, given, stream) => {
    streams.delete(stream);
    return call(given);
  });
  // No work may be under way on another thread at the exit: the rest would overtake it.
  wrap(prototype, "_construct", (call, given, stream) => {
    if (!stream.pending || !track(stream) || !open(stream)) return call(given);
    (given[0] as Done)();
    stream.emit("open", stream.fd);
    return stream.emit("ready");
  });
  for (const method of ["_write", "_writev"]) {
    wrap(prototype, method, (call, given, stream) => {
      if (!track(stream)) return call(given);
      const chunks = (method === "_write" ? [{ chunk: given[0] }] : given[0]) as Chunks;
      // Until it hears of this write, the stream gathers the next ones into one.
      return setImmediate(given.at(-1) as Done, write(stream, chunks));
    });
  }
}

/** Says whether it is one of `streams`. */
function track(stream: Stream): boolean {
  if (!looked.has(stream) && !stream.destroyed && isOnAFile(stream)) streams.add(stream);
  looked.add(stream);
  return streams.has(stream);
}

/** A pipe could keep the hook waiting, and a stream may have been given a file system of its own. */
function isOnAFile(stream: Stream): boolean {
  const fs = builtin("node:fs");
  const isUsualSystem = (key: symbol) => Reflect.get(stream, key)?.closeSync === fs.closeSync;
  try {
    if (!stream.pending) return fs.fstatSync(stream.fd).isFile();
    const found = fs.statSync(stream.path, { throwIfNoEntry: false });
    return (found?.isFile() ?? true) && Object.getOwnPropertySymbols(stream).some(isUsualSystem);
  } catch {
    return false;
  }
}

function open(stream: Stream): boolean {
  ifPossible(() => {
    stream.fd = builtin("node:fs").openSync(stream.path, stream.flags, stream.mode);
  });
  return !stream.pending;
}

/** Gives the error, if there is one. */
function write(stream: Stream, chunks: Chunks): unknown {
  try {
    const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
    for (let done = 0; done < bytes.length; ) {
      const size = builtin("node:fs").writeSync(stream.fd, bytes, done, bytes.length - done, stream.pos);
      done += size;
      stream.bytesWritten += size;
      if (stream.pos !== undefined) stream.pos += size;
    }
    return null;
  } catch (error) {
    return error;
  }
}

/** For the last moment before exiting. */
export function flushFileStreams(): void {
  for (const stream of streams) {
    streams.delete(stream);
    if (!stream.pending || open(stream)) write(stream, stream.writableBuffer);
  }
}

const isBusy = (...kinds: string[]) =>
  process.getActiveResourcesInfo?.().some((kind) => kind.startsWith("FSReq") || kinds.includes(kind));

/** Waits for calls such as `appendFile` that nobody has awaited. Nothing if there is none. */
export function fileCallsDone(): Promise<void> | undefined {
  if (!isBusy()) return undefined; // a closing alone may be that of the script's own file
  const latest = Date.now() + LONGEST_WAIT_MS;
  return new Promise((resolve) => {
    const look = () => (isBusy("CloseReq") && Date.now() < latest ? setTimeout(look, 1) : resolve());
    setImmediate(look);
  });
}
