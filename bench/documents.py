"""How often a small real model is right about a document: alone, with a source, with an opinion.

The documents are the openings of real contracts. A run that is stopped resumes; delete
build/bench/documents to start again.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from typing import Any, NamedTuple

from bench.common import PROGRAM, TEST_DATA, WORK, print_table
from scripts.local_model.install import model_file
from scripts.local_model.server import serve

MODEL = "SmolLM2-360M-Instruct"
SECOND_MODEL = "SmolLM2-1.7B-Instruct"
OPENING_CHARACTERS = 500
FOLDER = WORK / "documents"
QUESTION = "Give the date of this contract, and the name of one company or person who signs it."
SCHEMA = {
    "title": "Contract",
    "type": "object",
    "properties": {"date": {"type": "string", "format": "date"}, "party": {"type": "string"}},
    "required": ["date", "party"],
    "additionalProperties": False,
}
YEAR = re.compile(r"\b(?:19|20)\d\d\b")

Results = dict[str, dict[str, Any]]


class Opening(NamedTuple):
    text: str
    date: str | None
    parties: set[str]


def first_word(name: str) -> str:
    """The labels respell names, so that only this much can be compared."""
    words: list[str] = re.findall(r"\w+", name.lower().removeprefix("the "))
    return words[0] if words else ""


def openings() -> dict[str, Opening]:
    """Those that name the labelled year and a labelled party, and those that name no year."""
    found = {}
    for line in (TEST_DATA / "extractions/ndas.jsonl").read_bytes().splitlines():
        record = json.loads(line)
        text = " ".join(record["source"].split())[:OPENING_CHARACTERS].rpartition(" ")[0]
        date = record["gold"]["effective_date"]
        parties = set(map(first_word, record["gold"]["parties"]))
        if not YEAR.search(text):
            found[record["id"]] = Opening(text, None, parties)
        elif date and date[:4] in text and parties & set(re.findall(r"\w+", text.lower())):
            found[record["id"]] = Opening(text, date, parties)
    return found


def ask(arm: str, documents: dict[str, Opening], base_url: str, *options: str) -> Results:
    prompts, output = FOLDER / f"{arm}.prompts.jsonl", FOLDER / f"{arm}.jsonl"
    lines = (json.dumps({"id": name, "text": one.text}) + "\n" for name, one in documents.items())
    prompts.write_text("".join(lines))
    command = [PROGRAM, "extract", "--schema", FOLDER / "schema.json", "-j", 1, "--temperature", 0]
    command += ["--model", f"llamacpp/{MODEL}", "--base-url", base_url, "--max-tokens", 80]
    command += ["--input", prompts, "--output", output, *options]
    command += ["--journal", FOLDER / f"{arm}.journal.jsonl"]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return {result["id"]: result for result in map(json.loads, output.read_bytes().splitlines())}


def grade(result: dict[str, Any], opening: Opening) -> str:
    if "value" not in result:
        return "not found" if result["outcome"] == "not_found" else "invalid"
    value = result["value"]
    is_right = value["date"] == opening.date and first_word(value["party"]) in opening.parties
    return "right" if is_right else "wrong"


def main() -> None:
    documents = openings()
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / "schema.json").write_text(json.dumps(SCHEMA))
    with_source = ("--template", QUESTION, "--field", "source=text")
    with_opinion = (*with_source, "--second-opinion", f"gguf/{model_file(SECOND_MODEL)}")
    with serve(MODEL) as url:
        alone = ask("prompt", documents, url, "--template", QUESTION + "\n\n{text}")
        held = ask("source", documents, url, *with_source)
        # The larger model is slow, so it is asked only where there is a value to dispute.
        answered = {name: one for name, one in documents.items() if "value" in held[name]}
        confirmed = held | ask("opinion", answered, url, *with_opinion)
    arms = {"In the prompt": alone, "As a source": held, "With a second opinion": confirmed}

    grades = ("right", "wrong", "not found", "invalid")
    for has_date in (True, False):
        rows = []
        for arm, results in arms.items():
            pairs = ((result, documents[name]) for name, result in results.items())
            counts = Counter(grade(*pair) for pair in pairs if bool(pair[1].date) == has_date)
            shares = (f"{counts[name]} ({counts[name] / counts.total():.0%})" for name in grades)
            rows.append([arm, *shares])
        print_table(("With a date" if has_date else "Without one", *grades), rows)


if __name__ == "__main__":
    main()
