import { job } from "./job.js";

job(process.argv[2]).then((results) => console.log(JSON.stringify(results)));
