import type { Jobs, Reply, Request } from "../reports.js";
import { checkReport } from "./check.js";
import { providersReport } from "./providers.js";

const JOBS: { [Job in keyof Jobs]: (input: Jobs[Job]["input"]) => Jobs[Job]["report"] } = {
  check: checkReport,
  providers: providersReport,
};

function answer<Job extends keyof Jobs>({ job, input }: Request<Job>): Reply<Job> {
  try {
    return { report: JOBS[job](input) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

self.onmessage = (event: MessageEvent<Request<keyof Jobs>>) => postMessage(answer(event.data));
