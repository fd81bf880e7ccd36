"""What teams write today: json.loads, a fence strip and Pydantic. Prints how many pass."""

import json
import sys

from pydantic import BaseModel, ValidationError


class Answer(BaseModel):
    reasoning: str
    answer: str


passed = 0
with open(sys.argv[1], "rb") as log:
    for line in log:
        text = json.loads(line)["response"].strip()
        if text.startswith("```"):
            text = text.partition("\n")[2].removesuffix("```")
        try:
            Answer.model_validate_json(text)
            passed += 1
        except ValidationError:
            pass
print(passed)
