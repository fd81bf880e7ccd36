"""Prints a synthetic log of a fortnight, in which one prompt version breaks many answers.

python3 examples/incident/generate.py > incident.jsonl
holdform analyze incident.jsonl --schema examples/tickets/schema.json
"""

import json
import math
import random
from datetime import UTC, datetime, timedelta

START = datetime(2026, 3, 2, tzinfo=UTC)
DEPLOY = START + timedelta(days=8, hours=14, minutes=5)
END = START + timedelta(days=14)


def answer(chance: random.Random, version: str) -> str:
    ticket = {
        "summary": chance.choice(["Checkout shows a blank page", "The export never finishes"]),
        "priority": chance.choice(["low", "normal", "high"]),
        "component": chance.choice(["payments", "exports"]),
        "users_affected": chance.randint(1, 400),
    }
    if chance.random() < 0.01:
        ticket["users_affected"] = "several"
    if version == "v8" and chance.random() < 0.27:
        ticket["priority"] = chance.choice(["urgent", "critical"])
    text = json.dumps(ticket)
    return f"```json\n{text}\n```" if chance.random() < 0.05 else text


def main() -> None:
    chance = random.Random(0)
    time, number = START, 0
    while time < END:
        number += 1
        version = "v8" if time >= DEPLOY else "v7"
        record = {
            "id": number,
            "time": time.isoformat(timespec="seconds"),
            "model": chance.choice(["synthetic-large", "synthetic-small"]),
            "prompt_version": version,
            "region": chance.choice(["eu", "us", "ap"]),
            "response": answer(chance, version),
        }
        print(json.dumps(record))
        calls_an_hour = 18 - 12 * math.cos(2 * math.pi * time.hour / 24)
        time += timedelta(hours=chance.expovariate(calls_an_hour))


if __name__ == "__main__":
    main()
