// Hides the parts of the report that do not match the filter. A part names its causes in
// data-causes, and its group in data-group. The page is whole without this script.

const [bar, search, group, cause, clear, status] = [
  "filter",
  "search",
  "group",
  "cause",
  "clear",
  "matches",
].map((id) => document.getElementById(id));

const partsOf = (root) => [...root.querySelectorAll("[data-causes]")];
const isOutermost = (part) => !part.parentElement.closest("[data-causes]");
const rows = partsOf(document).filter(isOutermost);
const texts = new Map();
/** What the filter has unfolded, and folds again when it changes. */
let unfolded = [];

function textOf(part) {
  if (!texts.has(part)) texts.set(part, `${part.textContent} ${part.dataset.causes}`.toLowerCase());
  return texts.get(part);
}

const hasCause = (part) => !cause.value || part.dataset.causes.split(" ").includes(cause.value);
const hasWords = (part, words) => words.every((word) => textOf(part).includes(word));

function unfold(details) {
  if (!details || details.open) return;
  details.open = true;
  unfolded.push(details);
}

/** A row that was found by its examples shows only those. */
function filterExamples(row, words) {
  const examples = partsOf(row);
  const candidates = examples.filter(hasCause);
  const found = candidates.filter((example) => hasWords(example, words));
  const shown = found.length > 0 ? found : candidates;
  for (const example of examples) example.hidden = !shown.includes(example);
}

function apply() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || group.value !== "" || cause.value !== "";
  for (const details of unfolded) details.open = false;
  unfolded = [];

  for (const row of rows) {
    const inGroup = !group.value || row.dataset.group === group.value;
    row.hidden = !(inGroup && hasCause(row) && hasWords(row, words));
  }
  const shown = rows.filter((row) => !row.hidden);
  for (const row of shown) {
    filterExamples(row, words);
    if (!isFiltered) continue;
    unfold(row.parentElement.closest(".more"));
    // Hundreds of open rows would be slow to draw, and no easier to read.
    if (shown.length <= 10 && row.matches("details")) unfold(row);
  }
  for (const section of document.querySelectorAll("section, .part")) {
    section.hidden = isFiltered && !shown.some((row) => section.contains(row));
  }
  document.body.classList.toggle("filtered", isFiltered);
  clear.disabled = !isFiltered;
  const count = `${shown.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  status.textContent = isFiltered ? `${count} rows match. Their figures are not filtered.` : "";
}

const names = new Set(rows.map((row) => row.dataset.group).filter(Boolean));
for (const name of [...names].sort(new Intl.Collator("en", { numeric: true }).compare)) {
  group.add(new Option(name, name));
}
group.hidden = names.size === 0;
cause.hidden = cause.length === 1;
bar.hidden = rows.length === 0;
bar.addEventListener("input", apply);
clear.addEventListener("click", () => {
  for (const control of [search, group, cause]) control.value = "";
  apply();
});
apply();
