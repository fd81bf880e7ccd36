// Prints the milliseconds from the start of the import to a verdict, in a new process.
import { Ticket, ticket } from "./shapes.js";

const text = `\`\`\`json\n${JSON.stringify(ticket)}\n\`\`\``;
const start = performance.now();
const { check } = await import("holdform");
const imported = performance.now();
const verdict = check(text, Ticket);
const end = performance.now();
if (!verdict.ok) throw new Error(verdict.feedback);
console.log(JSON.stringify({ importing: imported - start, whole: end - start }));
