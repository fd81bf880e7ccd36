require("./job.cjs")(require("holdform"), require("holdform/ai-sdk"), require("zod"));
