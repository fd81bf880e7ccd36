// Keeps the chosen result and value, and answers to keys and buttons. page.cpp writes the data.
import { byId, counted, element, grouped, quoted } from "./dom.js";
import { List } from "./list.js";
import { SourceText } from "./source_text.js";
import { SourceView } from "./source_view.js";
import {
  describeResult,
  describeRow,
  doubtsByUrgency,
  faultName,
  fieldName,
  isReturned,
  matchNames,
  needsLook,
  outcomeSentence,
  outcomeTag,
  tally,
} from "./wording.js";

const readData = (id) => JSON.parse(byId(id).textContent);

/** Doubts about the facts come before other faults, and those before all that is well. */
function urgency(row) {
  return Math.max(
    0,
    ...(row.faults ?? []).map((fault) => 2 + doubtsByUrgency.indexOf(fault.category)),
  );
}

const results = readData("data");
for (const each of results) {
  each.ordered = each.rows.toSorted((left, right) => urgency(right) - urgency(left));
  each.doubts = each.rows.filter((row) => row.faults).length;
  each.urgency = needsLook(each) ? Math.max(1, urgency(each.ordered[0] ?? {})) : 0;
}
results.sort((left, right) => right.urgency - left.urgency);

const filters = {
  all: () => true,
  doubted: needsLook,
  withheld: (each) => !isReturned(each),
  clean: (each) => !needsLook(each),
};

let listed = results;
let result;
let row;
let source;

const hasSource = () => "source" in result;
const resultList = new List(byId("results"), describeResult, (chosen) => {
  showResultList(false);
  openResult(chosen);
});
const valueList = new List(byId("values"), (each) => describeRow(each, hasSource()), selectRow);
const sourceView = new SourceView(byId("source"), selectRow);

function showSource() {
  document.body.classList.toggle("sourceless", !hasSource());
  if (!hasSource()) return;
  if (source?.number !== result.source) {
    source = { number: result.source, text: new SourceText(readData(`source-${result.source}`)) };
    const { hasColumns, pages } = source.text;
    byId("source").classList.toggle("columns", hasColumns);
    byId("wrap").checked = !hasColumns;
    byId("pages").textContent = pages > 0 ? counted(pages, "page") : "";
  }
  sourceView.show(source.text, result.rows);
}

function openResult(chosen, first = chosen.ordered[0]) {
  result = chosen;
  resultList.select(result);
  byId("name").replaceChildren(quoted(result.name));
  byId("outcome").replaceChildren(outcomeTag(result));
  byId("tally").textContent = tally(result);
  byId("withheld").textContent = outcomeSentence(result);
  byId("notes").replaceChildren(...result.notes.map((note) => element("li", "", quoted(note))));
  valueList.show(result.ordered);
  showSource();
  selectRow(first);
}

/** The closest row in the answer that has a span. A missing value most likely belongs there. */
function placedNeighbour() {
  const index = result.rows.indexOf(row);
  for (let distance = 1; distance < result.rows.length; distance++) {
    const pair = [result.rows[index - distance], result.rows[index + distance]];
    const found = pair.find((each) => sourceView.has(each));
    if (found) return found;
  }
}

function showPlace() {
  sourceView.highlight(row);
  const say = (...words) => byId("place").replaceChildren(quoted(fieldName(row)), ": ", ...words);
  if (sourceView.has(row)) {
    const { match, page } = row.evidence;
    say(matchNames[match].toLowerCase(), page ? `, on page ${page}.` : ".");
    sourceView.scrollTo(row);
  } else if (row.evidence) {
    say("its span is not in the text shown.");
  } else if (row.faults) {
    const neighbour = placedNeighbour();
    const hint = neighbour ? [" Showing the text around ", quoted(fieldName(neighbour)), "."] : [];
    say(`${faultName(row.faults[0]).toLowerCase()}.`, ...hint);
    sourceView.scrollTo(neighbour);
  } else {
    say("not looked for in the source.");
  }
}

function selectRow(chosen) {
  row = chosen;
  valueList.select(row);
  byId("place").replaceChildren();
  if (row && hasSource()) showPlace();
}

function stepRow(step) {
  const next = result.ordered[result.ordered.indexOf(row) + step];
  if (next) selectRow(next);
}

function stepResult(step) {
  const next = listed[listed.indexOf(result) + step];
  if (next) openResult(next);
}

/** Goes on into the next result that needs a look, and from the last back to the first. */
function stepDoubt(step) {
  const index = Math.min(
    result.ordered.indexOf(row) + step,
    step < 0 ? result.doubts - 1 : Infinity,
  );
  if (result.ordered[index]?.faults) return selectRow(result.ordered[index]);
  const doubted = listed.filter(needsLook);
  const at = doubted.indexOf(result);
  const next = doubted.at(at < 0 ? Math.min(0, step) : (at + step) % doubted.length);
  if (next) openResult(next, next.ordered[step < 0 ? Math.max(0, next.doubts - 1) : 0]);
}

function searchText(each) {
  each.words ??= [each.name, ...each.notes]
    .concat(
      each.rows.flatMap((it) => [it.value, it.faults && [it.field, it.faults.map(faultName)]]),
    )
    .flat(2)
    .join("\n")
    .toLowerCase();
  return each.words;
}

function listResults() {
  const wanted = byId("search").value.trim().toLowerCase();
  listed = results
    .filter(filters[byId("filter").value])
    .filter((each) => !wanted || searchText(each).includes(wanted));
  resultList.show(listed);
  byId("listed").textContent = `${grouped(listed.length)} of ${counted(results.length, "result")}`;
  for (const id of ["previous", "next"]) byId(id).disabled = !listed.some(needsLook);
  if (listed.includes(result)) resultList.select(result);
  else if (listed.length > 0) openResult(listed[0]);
}

/** On a narrow screen, the list takes the place of the values and the source. */
function showResultList(isShown) {
  byId("browse").ariaExpanded = isShown;
}

function focusSearch() {
  showResultList(true);
  byId("search").focus();
}

const keys = {
  j: () => stepRow(1),
  k: () => stepRow(-1),
  n: () => stepDoubt(1),
  p: () => stepDoubt(-1),
  l: () => stepResult(1),
  h: () => stepResult(-1),
  "/": focusSearch,
};

function letterOf(event) {
  // Arrows scroll the source, and move within the list that has the focus.
  if (event.target === byId("source")) return event.key;
  const [up, down] = event.target === byId("results") ? "hl" : "kj";
  return { ArrowUp: up, ArrowDown: down, ArrowLeft: "h", ArrowRight: "l" }[event.key] ?? event.key;
}

function answerKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.matches("#search, #results")) {
    showResultList(false);
    byId("values").focus();
  }
  const action = !event.target.matches("#search, #filter") && keys[letterOf(event)];
  if (!action) return;
  event.preventDefault();
  action();
}

function start() {
  const doubted = results.filter(needsLook).length;
  if (results.length > 1) {
    document.body.classList.add("batch");
    byId("summary").textContent =
      `${counted(results.length, "result")}, ${grouped(doubted)} to check`;
  }
  for (const option of byId("filter").options) {
    option.text += ` (${grouped(results.filter(filters[option.value]).length)})`;
  }
  document.addEventListener("keydown", answerKey);
  byId("search").addEventListener("input", listResults);
  byId("filter").addEventListener("change", listResults);
  byId("previous").addEventListener("click", keys.p);
  byId("next").addEventListener("click", keys.n);
  byId("wrap").addEventListener("change", () => sourceView.scrollTo(row));
  byId("browse").addEventListener("click", () => {
    showResultList(byId("browse").ariaExpanded !== "true");
    resultList.select(result);
  });
  listResults();
}

if (results.length > 0) start();
