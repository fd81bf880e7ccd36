// Prints the resident megabytes after each tenth of a million calls. The loop never yields, so no
// finaliser can run.
import { check } from "holdform";
import { Ticket, ticket } from "./shapes.js";

const text = JSON.stringify(ticket);
const texts = [text, `Here it is: ${text}`, text.replace("shipping", "lost"), text.slice(0, 200)];
const loops = {
  reused: (call) => check(texts[call % texts.length], Ticket),
  fresh: (call) =>
    check(
      `{"total": ${call}}`,
      { type: "object", properties: { total: { type: "integer", maximum: call } } },
      { source: `The total is ${call}.` },
    ),
};

const loop = loops[process.argv[2]];
const megabytes = [];
for (let call = 1; call <= 1_000_000; call++) {
  loop(call);
  if (call % 100_000 === 0) megabytes.push(process.memoryUsage.rss() / 1e6);
}
console.log(JSON.stringify(megabytes));
