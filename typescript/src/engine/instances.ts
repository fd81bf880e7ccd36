// Checks and the calls of clients have an instance each, so that a check which exhausts its own
// ends no call that is under way.
import { Engine } from "./engine.js";

/** A module's memory never shrinks, so an instance that has grown past this is left to be collected. */
const MOST_KEPT_BYTES = 192 << 20;

function usable(engine: Engine | undefined): Engine {
  return engine && !engine.isBroken && engine.heap.size <= MOST_KEPT_BYTES ? engine : new Engine();
}

let forChecks: Engine | undefined;
let forCalls: Engine | undefined;

/** For work that keeps no pointer past one `run`. */
export function checkingEngine(): Engine {
  forChecks = usable(forChecks);
  return forChecks;
}

/** For objects that last. Whoever keeps a pointer keeps the engine that it belongs to. */
export function callingEngine(): Engine {
  forCalls = usable(forCalls);
  return forCalls;
}
