"""How often `analyze` finds a change in simulated logs that have none, and in those that have."""

import subprocess

from bench.common import WORK, print_table

LOGS = 500
# The thresholds were set on seeds below this one.
FIRST_SEED = 100_000


def run() -> None:
    command = [str(WORK / "changes_worker"), str(LOGS), str(FIRST_SEED)]
    steady, changing = [], []
    for line in subprocess.check_output(command, text=True).splitlines():
        name, changes, right, explained, minutes = line.split("\t")
        if changes == "0":
            steady.append([name, f"{1 - int(right) / LOGS:.1%}"])
        else:
            shares = [f"{int(count) / LOGS:.1%}" for count in (right, explained)]
            changing.append([name, *shares, f"{float(minutes):.0f} min" if minutes else "-"])
    print_table(["Log without a change", "False alarms"], steady)
    print_table(["Change", "Found", "Found and explained", "Median error of `at`"], changing)
