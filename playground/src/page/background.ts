import type { Jobs, Reply, Request } from "../reports.js";

/** The bundle of ../worker/main.ts, which the build puts here. */
declare const WORKER_SOURCE: string;

// A worker from a blob is bound by the page's content security policy, as one from a file is not.
const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** After this long, the page says that a job is under way, and a newer input ends the job. */
const SLOW_MS = 400;

interface Listener<Report> {
  slow(): void;
  done(report: Report): void;
  failed(message: string): void;
}

/** Runs one kind of job in a worker, and reports only on the latest input. */
export class Background<Job extends keyof Jobs> {
  readonly #job: Job;
  readonly #listener: Listener<Jobs[Job]["report"]>;
  #worker: Worker | undefined;
  #state: "idle" | "busy" | "slow" = "idle";
  #next: Jobs[Job]["input"] | undefined;
  #timer: number | undefined;

  constructor(job: Job, listener: Listener<Jobs[Job]["report"]>) {
    this.#job = job;
    this.#listener = listener;
  }

  run(input: Jobs[Job]["input"]): void {
    this.#next = input;
    if (this.#state === "slow") this.#endWorker();
    if (this.#state !== "busy") this.#startNext();
  }

  #startNext(): void {
    if (this.#next === undefined) return;
    this.#worker ??= this.#newWorker();
    this.#worker.postMessage({ job: this.#job, input: this.#next } satisfies Request<Job>);
    this.#next = undefined;
    this.#state = "busy";
    this.#timer = setTimeout(() => {
      this.#state = "slow";
      this.#listener.slow();
      if (this.#next !== undefined) this.run(this.#next);
    }, SLOW_MS);
  }

  #newWorker(): Worker {
    const worker = new Worker(WORKER_URL);
    worker.onmessage = (event: MessageEvent<Reply<Job>>) => this.#receive(event.data);
    worker.onerror = (event) => {
      this.#endWorker();
      this.#receive({ error: event.message ?? "this browser could not start the engine" });
    };
    return worker;
  }

  #endWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #receive(reply: Reply<Job>): void {
    clearTimeout(this.#timer);
    this.#state = "idle";
    if (this.#next !== undefined) this.#startNext();
    else if ("error" in reply) this.#listener.failed(reply.error);
    else this.#listener.done(reply.report);
  }
}
