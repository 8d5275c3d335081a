// Tiny values take many times the room of their text. Within the limits they can fill a small heap, and a process
// whose heap is full gives no answer.
import { builtin } from "../node.js";

/** The core and the SDK make up to three more copies. */
const SHARE_OF_HEAP = 1 / 5;

export class HeapNearlyFull {}

let isWatched = false;

/** Only reading is watched: once a payload is taken, nothing may keep the hook from answering. */
export function watchingHeap<T>(read: () => T): T {
  isWatched = true;
  try {
    return read();
  } finally {
    isWatched = false;
  }
}

export function checkHeap(): void {
  const heap = isWatched ? builtin?.("node:v8").getHeapStatistics() : undefined;
  if (heap && heap.used_heap_size > heap.heap_size_limit * SHARE_OF_HEAP) throw new HeapNearlyFull();
}
