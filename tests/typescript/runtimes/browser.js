import { job } from "./job.js";

globalThis.job = job;
