"""The logits processor's bookkeeping, without PyTorch. tests/generate has a real model."""

import random

import numpy as np
import pytest

from holdform._decoding.beams import Beams
from holdform.decoding import Matcher, Vocabulary

TOKENS = [b"", b"", b"[", b"]", b",", b"1", b"2", b"x"]
END, PAD, OPEN, CLOSE, COMMA, ONE, TWO, OTHER = range(8)
VOCABULARY = Vocabulary(TOKENS)
SCHEMA = {"type": "array", "items": {"enum": [1, 2, 12]}}


def new_beams(schema=SCHEMA, max_tokens=None):
    return Beams(Matcher(schema, VOCABULARY, max_tokens), VOCABULARY)


def step(beams, rows, preferred=()):
    """`preferred` holds a (row, token) for each barred token that the model liked better."""
    masks = beams.step(np.array(rows, np.int64), len(TOKENS) + 40)
    beams.note_preferred(*np.array(preferred, np.int64).reshape(-1, 2).T, np.ones(len(preferred)))
    return [np.flatnonzero(mask).tolist() for mask in masks]


def expected_after(tokens):
    matcher = Matcher(SCHEMA, VOCABULARY)
    for token in tokens:
        if not (matcher.is_finished or matcher.allows(token) and matcher.advance(token)):
            return []
    return [token for token in range(len(TOKENS)) if matcher.allows(token)]


@pytest.mark.parametrize("seed", range(30))
def test_masks_follow_rows_that_are_reordered_cut_back_or_off_the_schema(seed):
    chance, beams = random.Random(seed), new_beams()
    rows = [[PAD, OPEN], [OTHER, ONE], [OTHER, ONE]]
    for _ in range(40):
        assert step(beams, rows) == [expected_after(row[2:]) for row in rows]
        stems = [chance.choice(rows) for _ in rows]
        if cut_back := chance.random() < 0.2 or not expected_after(stems[0][2:]):
            length = chance.randint(2, len(rows[0]))
            while not expected_after(stems[0][2:length]):
                length -= 1
            stems = [stem[:length] for stem in stems]
        strays = not cut_back and chance.random() < 0.2
        choices = [(not strays and expected_after(s[2:])) or [PAD, OTHER, ONE] for s in stems]
        rows = [[*stem, chance.choice(c)] for stem, c in zip(stems, choices, strict=True)]


@pytest.mark.parametrize(
    "prompt",
    [[OTHER], [ONE, ONE, ONE, ONE], [OTHER, OTHER], [OTHER, OPEN, CLOSE, END, OTHER]],
    ids=["the same", "one longer than the last step", "one token more", "the next turn"],
)
def test_new_prompts_start_afresh(prompt):
    beams = new_beams()
    for row in ([OTHER], [OTHER, OPEN], [OTHER, OPEN, CLOSE]):
        step(beams, [row])
    assert step(beams, [prompt]) == [[OPEN]]
    assert step(beams, [[*prompt, OPEN]]) == [[CLOSE, ONE, TWO]]


def test_results_give_no_value_where_a_maximum_barred_the_preferred_digit():
    beams = new_beams({"type": "array", "items": {"type": "integer", "maximum": 9}})
    row = [OPEN, ONE, CLOSE, END]
    for length, preferred in enumerate([[], [], [(0, OTHER), (1, TWO)], []]):
        step(beams, [[PAD, *row[:length]], [OTHER, *row[:length]]], preferred)
    own, bent = beams.results(np.array([[PAD, *row], [OTHER, *row]]), None)
    assert (own.value, own.forced) == ([1], [])
    assert (bent.value, bent.forced) == (None, [("/0", "maximum")])


def test_results_tell_a_forced_close_from_the_models_own():
    beams = new_beams(max_tokens=4)
    row = [OPEN, ONE, CLOSE, END]
    for length, preferred in enumerate([[(0, 30)], [], [(0, OTHER), (1, OTHER), (1, COMMA)], []]):
        step(beams, [[PAD, *row[:length]], [OTHER, *row[:length]]], preferred)
    own, forced = beams.results(np.array([[PAD, *row, PAD], [OTHER, *row, PAD]]), None)
    assert (own.value, own.forced) == ([1], [])
    assert (forced.text, forced.value, forced.verdict.outcome) == ("[1]", None, "truncated")
    assert step(beams, [[PAD, *row]]) == [[OPEN]]


def test_a_dead_end_is_reported():
    beams = new_beams({"const": [3]})
    assert [step(beams, [row]) for row in ([PAD], [PAD, OPEN])] == [[[OPEN]], [[]]]
    (result,) = beams.results(np.array([[PAD, OPEN, END]]), None)
    assert (result.dead_end, result.verdict.ok) == (True, False)
    with pytest.raises(ValueError, match="do not begin with the prompts"):
        beams.results(np.array([[OPEN, END]]), None)


def test_an_assistant_with_another_tokenizer_is_refused():
    beams = new_beams()
    step(beams, [[OTHER]])
    with pytest.raises(ValueError, match="same tokenizer"):
        beams.step(np.array([[ONE, TWO, ONE]]), 500)
