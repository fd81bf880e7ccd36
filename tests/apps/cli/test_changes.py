"""When a log's failures changed, and which field explains it."""

import csv
import io
import json
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
START = datetime(2026, 3, 2, tzinfo=UTC)
GOOD, BAD = '{"name": "Ada"}', '{"name": "Ada", "level": "secret-level"}'


def log_of(call, count=3000, days=14):
    """`call(day, chance)` gives the fields of a record, and how likely it is to fail."""
    chance = random.Random(1)
    records = []
    for number in range(count):
        day = days * number / count
        fields, rate = call(day, chance)
        time = (START + timedelta(days=day)).isoformat(timespec="seconds")
        response = BAD if chance.random() < rate else GOOD
        region = chance.choice(["eu", "us"])
        records.append(
            {"id": number, "time": time, "region": region, "response": response} | fields
        )
    return records


def deploy(day, _):
    return ({"prompt_version": "v8"}, 0.28) if day >= 7 else ({"prompt_version": "v7"}, 0.01)


def unexplained(day, _):
    return {}, 0.28 if day >= 7 else 0.01


def report_of(holdform, records, *args):
    holdform.save_log(records)
    return json.loads(holdform.analyze("--json", *args).stdout)


def day_of(text):
    return (datetime.fromisoformat(text.replace("Z", "+00:00")) - START) / timedelta(days=1)


def story(report):
    return [
        (round(day_of(change["at"])), change.get("how"), *(change["explained_by"] or {}).values())
        for change in report["changes"]
    ]


DEPLOYED = [(7, "appeared", "prompt_version", "v8")]


def test_the_example_names_its_deploy_near_the_top(holdform):
    script = EXAMPLES / "incident/generate.py"
    holdform.save("log.jsonl", subprocess.check_output([sys.executable, script]))
    text = " ".join(holdform.analyze(schema=EXAMPLES / "tickets/schema.json").stdout.split())
    top = text[: text.index("What to change")]
    assert " at 2026-03-10 14:0" in top
    assert "when prompt_version v8 replaced v7." in top


def test_a_change_has_its_time_and_both_rates(holdform):
    (change,) = report_of(holdform, log_of(deploy))["changes"]
    assert change["at"] == "2026-03-09T00:00:00Z"
    assert "until" not in change
    assert change["before"]["low"] < 0.01 < change["before"]["high"] < 0.03
    assert 0.24 < change["after"]["value"] < 0.32


def test_chance_gives_an_empty_list_and_no_time_gives_none(holdform):
    records = log_of(lambda *_: ({}, 0.1))
    report = report_of(holdform, records)
    assert report["changes"] == []
    assert sum(point["attempts"] for point in report["timeline"]["points"]) == len(records)
    durations = [record | {"time": 1.5} for record in records]
    assert not {"changes", "timeline"} & set(report_of(holdform, durations))


def rollback(day, chance):
    return deploy(7 if 5 <= day < 6 else 0, chance)


def one_region(day, chance):
    region = chance.choice(["eu", "us", "ap"])
    return {"region": region}, 0.6 if region == "eu" and day >= 7 else 0.01


def more_traffic(day, chance):
    is_small = chance.random() < (0.7 if day >= 7 else 0.1)
    return {"model": "small" if is_small else "large"}, 0.3 if is_small else 0.01


def daily_releases(day, _):
    return {"metadata": {"release": f"r{int(day)}"}}, 0.28 if day >= 7 else 0.01


def two_causes(day, _):
    fields = {"model": "b" if day >= 4 else "a", "prompt_version": 2 if day >= 10 else 1}
    return fields, 0.01 + 0.15 * (day >= 4) + 0.3 * (day >= 10)


def harmless_release(day, chance):
    return {"release": "b" if day >= 9 else "a"}, unexplained(day, chance)[1]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (
            rollback,
            [(5, "appeared", "prompt_version", "v8"), (6, "appeared", "prompt_version", "v7")],
        ),
        (one_region, [(7, "worsened", "region", "eu")]),
        (more_traffic, [(7, "grew", "model", "small")]),
        (daily_releases, [(7, "appeared", "/metadata/release", "r7")]),
        (two_causes, [(4, "appeared", "model", "b"), (10, "appeared", "prompt_version", 2)]),
        (harmless_release, [(7, None)]),
    ],
)
def test_each_kind_of_incident_is_told_apart(holdform, call, expected):
    assert story(report_of(holdform, log_of(call))) == expected


def test_a_roll_out_is_one_change_with_an_end(holdform):
    records = log_of(lambda day, chance: deploy(7 * (chance.random() < (day - 5) / 4), chance))
    (change,) = report_of(holdform, records)["changes"]
    assert 5 <= day_of(change["at"]) < 5.5
    assert 8.5 < day_of(change["until"]) < 9.5
    assert change["explained_by"] == {"field": "prompt_version", "value": "v8"}


def test_what_follows_from_a_failure_or_the_time_or_is_secret_explains_nothing(holdform):
    records = log_of(unexplained)
    for record in records:
        failed, is_late = record["response"] == BAD, record["time"] >= "2026-03-09"
        record |= {"outcome": str(failed), "usable": not failed, "usage": {"n": int(failed)}}
        record |= {"week": int(is_late), "partition": record["time"][:10], "run_id": int(is_late)}
        record |= {"api_key": f"sk-{is_late}", "prompt": f"Ask {is_late}"}
    assert story(report_of(holdform, records)) == [(7, None)]


def test_redact_names_only_fields_that_are_settings(holdform):
    records = log_of(lambda day, chance: ({"ask": f"hush {day >= 7}"}, deploy(day, chance)[1]))
    assert story(report_of(holdform, records)) == [(7, "appeared", "ask", "hush True")]
    assert "hush" not in json.dumps(report_of(holdform, records, "--redact"))
    assert story(report_of(holdform, log_of(deploy), "--redact")) == DEPLOYED


def test_order_threads_and_stray_times_change_nothing(holdform):
    records = log_of(deploy, count=20_000)
    whole = report_of(holdform, records, "--threads", "1")
    random.Random(2).shuffle(records)
    strays = [records[0] | {"time": time} for time in ("1970-01-01", "soon", None)]
    report = report_of(holdform, records + strays, "--threads", "4")
    assert report["changes"] == whole["changes"]
    assert report["timeline"]["points"] == whole["timeline"]["points"]
    assert len(report["timeline"]["notes"]) == 3
    report = report_of(holdform, [*records, records[0] | {"time": "2001-01-01"}])
    assert story(report) == DEPLOYED
    assert report["timeline"]["points"] == whole["timeline"]["points"]


@pytest.mark.parametrize("form", ["%m/%d/%Y %H:%M", "%d.%m.%Y %H:%M"])
def test_a_date_from_a_spreadsheet_is_read_only_if_the_log_settles_it(holdform, form):
    records = log_of(deploy)
    for record in records:
        record["when"] = datetime.fromisoformat(record.pop("time")).strftime(form)
    assert story(report_of(holdform, records, "--field", "time=when")) == DEPLOYED
    report = report_of(holdform, records[:2000], "--field", "time=when")
    assert "changes" not in report
    assert "whether the day or the month comes first" in report["timeline"]["notes"][0]


def test_an_edit_of_the_logged_schema_explains_a_change(holdform):
    def call(day, _):
        schema = {"properties": {"level": {"maxLength": 4 if day >= 7 else 40}}}
        form = {"type": "json_schema", "json_schema": {"name": "Person", "schema": schema}}
        return {"request": {"messages": [], "response_format": form}}, 0.3

    holdform.save_log(log_of(call))
    report = json.loads(holdform.run("analyze", "--json", "log.jsonl").stdout)
    ((day, how, field, value),) = story(report)
    assert (day, how, field) == (7, "appeared", "schema")
    assert value.startswith("Person#")


def test_a_table_gives_the_same_changes(holdform):
    records = log_of(two_causes)
    table = io.StringIO()
    writer = csv.DictWriter(table, records[0])
    writer.writeheader()
    writer.writerows(records)
    holdform.save("log.csv", table.getvalue().encode())
    done = holdform.run("analyze", "--schema", "schema.json", "--json", "log.csv")
    assert json.loads(done.stdout)["changes"] == report_of(holdform, records)["changes"]


@pytest.mark.parametrize("time", [{}, {"time": None}])
def test_advice_names_a_version_only_beyond_its_share_of_the_calls(holdform, time):
    def first_evidence(call):
        records = [record | time for record in log_of(call)]
        return report_of(holdform, records)["advice"][0]["evidence"][0]

    assert first_evidence(deploy).startswith("prompt_version v8 has ")
    assert first_evidence(more_traffic).startswith("model small has ")
    assert "model" not in first_evidence(lambda day, _: ({"model": str(day > 1)}, 0.2))


def test_a_time_of_twelve_digits_is_a_date(holdform):
    records = log_of(deploy)
    for record in records:
        record["time"] = datetime.fromisoformat(record["time"]).strftime("%Y%m%d%H%M")
    assert story(report_of(holdform, records)) == DEPLOYED


def test_a_hard_prompt_that_is_repeated_is_no_incident(holdform):
    def call(day, _):
        is_hard = 7 <= day < 7.2
        return {"prompt": "hard" if is_hard else f"easy {day}"}, 1 if is_hard else 0

    records = log_of(call)
    assert report_of(holdform, records)["changes"] == []
    assert report_of(holdform, [record | {"prompt": None} for record in records])["changes"]


def test_one_bad_template_of_twenty_is_an_incident(holdform):
    def call(day, chance):
        template = chance.randrange(20)
        return {"prompt": f"Template {template}"}, 1 if template == 0 and day >= 7 else 0

    assert [change[0] for change in story(report_of(holdform, log_of(call)))] == [7]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y"])
def test_a_time_of_day_is_joined_to_its_date(holdform, form):
    records = log_of(lambda day, chance: deploy(day - 0.5, chance))
    for record in records:
        time = datetime.fromisoformat(record["time"])
        record |= {"date": time.strftime(form), "time": time.strftime("%H:%M:%S")}
    (change,) = report_of(holdform, records)["changes"]
    assert day_of(change["at"]) == pytest.approx(7.5, abs=0.01)
