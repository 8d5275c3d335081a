import type { Engine } from "./engine.js";
import type { Caller } from "./generated/types.js";

export interface ParseOptions {
  /** Forces the agent. Otherwise it is detected. */
  caller?: Caller;
  /** The hook's environment, which helps detection and gives `projectDir`. Empty by default. */
  env?: Record<string, string | undefined>;
  /** Takes the place of the built-in core. */
  engine?: Engine;
}
