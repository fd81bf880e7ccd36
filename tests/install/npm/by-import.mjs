import * as holdform from "holdform";
import * as aiSdk from "holdform/ai-sdk";
import * as zod from "zod";
import job from "./job.cjs";

await job(holdform, aiSdk, zod);
