import { EXAMPLES, type Texts } from "../examples.js";
import type { CheckReport } from "../reports.js";
import { Background } from "./background.js";
import { Chooser } from "./chooser.js";
import { find } from "./dom.js";
import { Editor } from "./editor.js";
import { showEvidence, showNoEvidence } from "./evidence.js";
import { showProviders, showProvidersNote } from "./providers.js";
import { announce, showBrokenSchema, showStatus, showVerdict } from "./verdict.js";

const response = new Editor("response", edited);
const source = new Editor("source", edited);
const schema = new Editor("schema", () => {
  edited();
  lint();
});

const chooser = new Chooser(load);

// Each has its own worker, so that a schema that is slow to compile does not hold up the verdict.
const checks = new Background("check", {
  slow() {
    announce("plain", "Checking…", "You can go on editing.");
    find("main").classList.add("waiting");
  },
  done: showCheck,
  failed(message) {
    clearResults();
    showStatus("bad", "The check failed", message);
  },
});

const providers = new Background("providers", {
  slow: () => showProvidersNote("Compiling the schema…"),
  done(report) {
    find("#providers").ariaBusy = "false";
    if (!report) showProvidersNote("Add a schema to see how each provider would take it.");
    else if (report.kind === "providers") showProviders(report);
    else showProvidersNote(`The schema does not load: ${report.message}`);
  },
  failed(message) {
    find("#providers").ariaBusy = "false";
    showProvidersNote(`The schema could not be compiled: ${message}`);
  },
});

function texts(): Texts {
  return { schema: schema.text, response: response.text, source: source.text };
}

function check(): void {
  find("#verdict").ariaBusy = "true";
  checks.run(texts());
}

function lint(): void {
  find("#providers").ariaBusy = "true";
  providers.run(schema.text);
}

function clearResults(): void {
  find("#verdict").ariaBusy = "false";
  find("main").classList.remove("waiting");
  for (const editor of [response, source, schema]) editor.mark([]);
  showNoEvidence();
}

function showCheck(report: CheckReport): void {
  clearResults();
  switch (report.kind) {
    case "empty":
      showStatus("plain", `No ${report.box} yet`, "Paste one, or choose an example.");
      break;
    case "broken schema":
      showBrokenSchema(report, schema);
      break;
    case "judged":
      showVerdict(report, response);
      showEvidence(report, source);
  }
}

function edited(): void {
  chooser.keepOwn(texts());
  check();
}

function load(chosen: Texts): void {
  response.text = chosen.response;
  source.text = chosen.source;
  schema.text = chosen.schema;
  check();
  lint();
}

chooser.choose(EXAMPLES[0]);
