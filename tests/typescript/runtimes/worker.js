import { job } from "./job.js";

// `workerd test` calls this.
export default {
  async test(_, environment) {
    console.log(`results: ${JSON.stringify(await job(environment.BASE_URL))}`);
  },
};
