"""Times the peers that are called from Python. See bench/timing.py for the protocol."""

import json
import sys
import time
from collections.abc import Callable

import json_repair
import jsonschema_rs
import pydantic
import pydantic_core

from bench import shapes


def make_job(tool: str, schema: str, text: str) -> Callable[[], int]:
    """A job does the work once, and gives the number of faults found."""
    data = text.encode()
    if tool == "json_repair":
        return lambda: int(json_repair.loads(text) == "")
    if tool == "jsonschema-rs":
        validator = jsonschema_rs.validator_for(json.loads(schema))

        # It takes Python objects, so it gets the fastest parser at hand.
        def validate() -> int:
            value = pydantic_core.from_json(data)
            return 0 if validator.is_valid(value) else len(list(validator.iter_errors(value)))

        return validate

    model: type[pydantic.BaseModel] = getattr(shapes, json.loads(schema)["title"])
    parse = model.__pydantic_validator__.validate_json

    def build() -> int:
        try:
            parse(data, strict=True)
        except pydantic.ValidationError as error:
            return error.error_count()
        return 0

    return build


for line in sys.stdin:
    request = json.loads(line)
    job = make_job(request["tool"], request["schema"], request["text"])
    faults = job()
    start = time.process_time()
    for _ in range(request["count"]):
        job()
    print(json.dumps([time.process_time() - start, faults]), flush=True)
