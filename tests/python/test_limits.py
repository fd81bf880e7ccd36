"""A limit is told in words and judged afterwards, unless `enforce_limits` is given."""

import json
from array import array

import pytest
from pydantic import BaseModel, Field

import holdform
from holdform.decoding import Forced, Matcher, Vocabulary


class Order(BaseModel):
    boxes: int = Field(le=100)


@pytest.mark.parametrize("sdk", ["openai", "openai-responses", "gemini"])
def test_a_request_has_the_keyword_only_when_asked_for(sdk):
    schema = holdform.Schema(Order)
    told = json.dumps(schema.request_for(sdk))

    assert "At most 100." in told
    assert "maximum" not in told
    assert '"maximum": 100' in json.dumps(schema.request_for(sdk, enforce_limits=True))


def test_compile_has_the_keyword_only_when_asked_for():
    told = holdform.compile(Order, "llamacpp")["properties"]["boxes"]
    enforced = holdform.compile(Order, "llamacpp", enforce_limits=True)["properties"]["boxes"]

    assert (told.get("maximum"), told["description"]) == (None, "At most 100.")
    assert enforced["maximum"] == 100


@pytest.mark.parametrize("method", ["mask_logits", "prefer"])
@pytest.mark.parametrize("enforce", [False, True])
def test_masks_return_15_for_150_only_when_asked_to(method, enforce):
    vocabulary = Vocabulary([None, b"1", b"5", b"0"])
    matcher = Matcher({"type": "integer", "maximum": 100}, vocabulary, enforce_limits=enforce)
    for wanted, taken in [(1, 1), (2, 2), (3, 0)]:
        if method == "prefer":
            matcher.prefer(wanted)
        else:
            matcher.mask_logits(array("f", [token == wanted for token in range(4)]))
        matcher.advance(taken)

    assert matcher.forced == ([] if enforce else [Forced("", "maximum")])
    assert matcher.verdict().value == (15 if enforce else None)
