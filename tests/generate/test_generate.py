"""The logits processor under a real model. `make test-transformers` runs this."""

import copy
import json
from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel, ConfigDict, Field

from holdform.decoding import Forced, Vocabulary

transformers = pytest.importorskip("transformers", reason="`make test-transformers` runs these")

import torch  # noqa: E402

from holdform.transformers import LogitsProcessor  # noqa: E402

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
BUDGET = 48
PROMPTS = ["Ada is 36.", "Our new colleague, whose name is Grace, has just turned 41."]


class Person(BaseModel):
    """No prompt gives a badge, so the model has to be made to fit its pattern."""

    model_config = ConfigDict(extra="forbid")

    name: Literal["Ada", "Grace"]
    age: int = Field(ge=18, le=99)
    badge: str = Field(pattern=r"^[A-Z]{2}-\d{3}$")


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained(NAME, padding_side="left")


@pytest.fixture(scope="module")
def model():
    return transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)


@pytest.fixture(scope="module")
def vocabulary(tokenizer, model):
    return Vocabulary.from_tokenizer(tokenizer, model)


@pytest.fixture(scope="module")
def generate(tokenizer, model):
    def run(processor, prompts=PROMPTS, model=model, **options):
        """Gives the output, and the text of each row's new tokens."""
        chats = [[{"role": "user", "content": f"{p} Answer in JSON."}] for p in prompts]
        inputs = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt"
        )
        torch.manual_seed(0)
        options = {"max_new_tokens": BUDGET, **options}
        output = model.generate(**inputs, logits_processor=[processor], **options)
        new = getattr(output, "sequences", output)[:, inputs["input_ids"].shape[1] :]
        return output, tokenizer.batch_decode(new, skip_special_tokens=True)

    return run


def assert_people(processor, output, texts):
    results = processor.results(output)
    assert [result.text for result in results] == texts
    for result in results:
        person = Person.model_validate_json(result.text)
        assert result.value == (None if result.forced else person)
        assert not result.dead_end
    assert any(result.value for result in results)


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({}, 2),
        ({"do_sample": True, "temperature": 1.5, "num_return_sequences": 3}, 6),
        ({"num_beams": 3, "num_return_sequences": 2, "return_dict_in_generate": True}, 4),
        ({"num_beams": 2, "do_sample": True}, 2),
        ({"pad_token_id": 0, "do_sample": True, "no_repeat_ngram_size": 1}, 2),
    ],
    ids=["greedy", "sampled", "beams", "sampled beams", "all allowed tokens barred before"],
)
def test_every_row_of_a_padded_batch_is_valid(generate, vocabulary, options, rows):
    processor = LogitsProcessor(Person, vocabulary, BUDGET, enforce_limits=True)
    output, texts = generate(processor, **options)
    assert len(texts) == rows
    assert_people(processor, output, texts)


def test_drafts_change_nothing(generate, vocabulary, model):
    draft = copy.deepcopy(model)
    draft.model.norm.weight.data[::2] = 0
    prompts = ['Ada is 36, as in {"name": "Ada", "age": 7, "badge": none}.']
    processor = LogitsProcessor(Person, vocabulary, BUDGET, enforce_limits=True)
    expected = processor.results(generate(processor, prompts)[0])
    assert expected[0].value
    for options in ({"assistant_model": draft}, {"prompt_lookup_num_tokens": 5}):
        assert processor.results(generate(processor, prompts, **options)[0]) == expected


def test_a_processor_serves_one_call_after_another(generate, vocabulary):
    processor = LogitsProcessor(Person, vocabulary, BUDGET, enforce_limits=True)
    first, _ = generate(processor, PROMPTS[:1])
    assert_people(processor, *generate(processor, PROMPTS[1:]))
    with pytest.raises(ValueError, match="prompts of the last"):
        processor.results(first)


def test_a_forced_close_is_valid_text_but_no_value(generate, vocabulary):
    schema = {"properties": {"story": {"type": "string"}}, "required": ["story"], "type": "object"}
    processor = LogitsProcessor(schema | {"additionalProperties": False}, vocabulary, 14)
    output, texts = generate(processor, ["Tell a long story."], max_new_tokens=14)
    (result,) = processor.results(output)
    assert "story" in json.loads(texts[0])
    assert Forced("/story", "max_tokens") in result.forced
    assert (result.verdict.outcome, result.value) == ("truncated", None)


def test_a_row_that_generate_cuts_off_is_truncated(generate, vocabulary):
    processor = LogitsProcessor(Person, vocabulary)
    results = processor.results(generate(processor, max_new_tokens=4)[0])
    assert [(r.verdict.outcome, r.forced) for r in results] == [("truncated", [])] * 2


def test_a_dead_end_stops_its_row_and_is_reported(generate, vocabulary):
    lacking = [b"" if b"z" in token or b"\\" in token else token for token in vocabulary]
    processor = LogitsProcessor({"const": "quiz"}, Vocabulary(lacking, vocabulary.eos_token_ids))
    output, _ = generate(processor, do_sample=True, temperature=0.1)
    assert [(r.dead_end, r.verdict.ok) for r in processor.results(output)] == [(True, False)] * 2


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_and_wider_logits(vocabulary, dtype):
    processor = LogitsProcessor({"type": "boolean"}, vocabulary, max_whitespace=0)
    scores = torch.randn(2, len(vocabulary) + 100).to(dtype)
    scores[1] = -torch.inf
    before = scores.clone()
    masked = processor(torch.tensor([[5], [6]]), scores)
    assert masked.dtype == dtype
    assert torch.equal(scores, before)
    for row in masked:
        tokens = {vocabulary[token] for token in row.isfinite().nonzero().flatten()}
        assert b"true" in tokens
        assert all(t and (b"true".startswith(t) or b"false".startswith(t)) for t in tokens)
    assert (masked / 0.1).softmax(-1).isfinite().all()


def test_the_manuals_example_runs(capsys):
    page = (Path(__file__).parents[2] / "docs/constrain/transformers.md").read_text()
    exec(page.split("```python\n")[1].split("```")[0], {"__name__": __name__})
    assert capsys.readouterr().out.splitlines() == ["name='Ada' age=36", "name='Grace' age=41"]
