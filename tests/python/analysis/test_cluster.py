import gzip
import json
import os
import random
import signal
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from pydantic import BaseModel, Field, ValidationInfo, model_validator

import holdform
from holdform._analysis.logs import ByteRange

pytestmark = pytest.mark.filterwarnings("ignore::holdform.LogWarning")


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            scheduler_port=0,
            dashboard_address=None,
            worker_dashboard_address=None,
            # Without a dashboard the scheduler still serves HTTP, by default on every interface.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def fatal_class():
    """Local, so that it travels by value, as a class from a notebook does."""

    class Fatal(BaseModel):
        name: str = Field(max_length=5)

        @model_validator(mode="after")
        def kills_one_worker(self, info: ValidationInfo):
            if self.name == "fatal" and info.context and not os.path.exists(info.context):
                Path(info.context).write_text(str(os.getpid()))
                os.kill(os.getpid(), signal.SIGKILL)
            return self

    return Fatal


def test_the_report_survives_a_worker_that_is_killed_part_way(client, save, make_records, folder):
    fatal = fatal_class()
    records = make_records(4_000)
    records[2_500]["response"] = '{"name": "fatal"}'
    for number in (3, 1_234, 3_999):
        records[number] = "torn {"
    records[2_000] = ""
    log = save(records)
    workers = {str(pid) for pid in client.run(os.getpid).values()}
    victim = folder / "victim"

    with pytest.warns(holdform.LogWarning, match="log.jsonl:4:(?s:.*):1235:(?s:.*):4000:"):
        shared = holdform.analyze(
            log, fatal, cluster=client, part_bytes=20_000, context=str(victim)
        )

    assert len(workers) == 2
    assert victim.read_text() in workers
    assert shared.to_dict()["total"]["failure_rate"]["method"] == "cluster_bootstrap"
    assert shared.to_dict() == holdform.analyze(log, fatal).to_dict()


def test_files_that_cannot_be_cut_are_read_whole(client, save, make_records, folder):
    (folder / "logs").mkdir()
    save(make_records(400), "logs/plain.jsonl")
    save(make_records(400, 1), "logs/second.jsonl")
    packed = gzip.compress((folder / save(make_records(400, 2))).read_bytes())
    (folder / "logs/packed.jsonl.gz").write_bytes(packed)
    (folder / "logs/array.json").write_text(json.dumps(make_records(400, 3), indent=1))
    options = {"cluster": client, "part_bytes": 3_000}

    report = holdform.analyze("logs", "schema.json", **options)
    assert report.to_dict()["records"] == 1_600
    assert report.to_dict() == holdform.analyze("logs", "schema.json").to_dict()
    schemas = ("schema.json", {"type": "object"})
    assert holdform.compare("logs", *schemas, **options) == holdform.compare("logs", *schemas)


def test_a_bad_file_fails_with_its_own_error(client, folder):
    (folder / "log.jsonl").write_bytes(b"PAR1")
    with pytest.raises(OSError, match="Parquet"):
        holdform.analyze("log.jsonl", "schema.json", cluster=client)


def test_ranges_of_any_size_hold_each_line_once(folder):
    rng = random.Random(1)
    for _ in range(200):
        text = bytes(rng.choices(b"aaab\n", k=rng.randint(1, 40)))
        (folder / "log").write_bytes(text)
        step = rng.randint(1, 12)
        parts = [
            ByteRange("log", str(folder), start, min(start + step, len(text))).read()
            for start in range(0, len(text), step)
        ]
        assert [line for part in parts for line in part.splitlines(True)] == text.splitlines(True)
