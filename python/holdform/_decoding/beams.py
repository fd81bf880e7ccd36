"""Keeps a matcher in step with each row of a batch whose rows may be reordered or cut back."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from holdform._verdict import Verdict
from holdform.decoding import Forced, Matcher, Vocabulary

T = TypeVar("T")
Ids = NDArray[np.int64]
Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Generation(Generic[T]):
    """What one row of `generate` came to."""

    verdict: Verdict[T]
    text: str
    """The JSON, without any thinking block. If forced, it is valid but not what was meant."""
    forced: list[Forced]
    dead_end: bool
    """Whether the text stops where no token was allowed."""

    @property
    def value(self) -> T | None:
        """None unless the verdict is ok."""
        return self.verdict.value


@dataclass
class _Row:
    matcher: Matcher[Any]
    taken: int = 0
    """Fewer than the row has, once it ends or holds a token that is not allowed."""

    def go_to(self, depth: int, token: int) -> bool:
        """Keeps `depth` tokens and adds one. False if the row is off the schema."""
        if self.taken > depth:
            self.matcher.rollback(self.taken - depth)
            self.taken = depth
        if self.matcher.is_finished:
            return True
        if self.taken < depth or not self.matcher.allows(token):
            return False
        self.taken += self.matcher.advance(token)
        return True


def _key(ids: Ids) -> int:
    return hash(ids.tobytes())


class Beams(Generic[T]):
    """A step of `generate` adds one token to a part of some row of the step before. Ids that do
    not are the prompts of a new call."""

    def __init__(self, unused: Matcher[T], vocabulary: Vocabulary) -> None:
        self._unused = unused
        self._vocabulary = vocabulary
        self._ids: Ids = np.zeros((0, 0), np.int64)
        self._prompts = self._ids
        self._width = 0
        self._rows: list[_Row] = []
        # The barred tokens that the model preferred after a sequence, and their scores, by its
        # hash. A beam that ends leaves the batch, so its forced places are found again from these.
        self._preferred: dict[int, tuple[Ids, Scores]] = {}

    def step(self, ids: Ids, width: int) -> NDArray[np.bool_]:
        """For each row, which of `width` tokens may follow: none if it is off the schema."""
        on_schema = self._follow(ids)
        if on_schema is None:
            if self._rows and width != self._width:
                raise ValueError(
                    f"a model with {width} tokens took over from one with {self._width}; "
                    "an assistant model must have the same tokenizer"
                )
            self._prompts = ids
            self._rows = [_Row(self._unused.copy()) for _ in ids]
            self._preferred = {}
            on_schema = [True] * len(ids)
        self._ids, self._width = ids, width
        masks = np.zeros((len(ids), self._vocabulary.mask_words), np.uint32)
        for index, row in enumerate(self._rows):
            if on_schema[index]:
                row.matcher.fill_mask(masks[index])
        return np.unpackbits(masks.view(np.uint8), 1, width, "little").view(np.bool_)

    def note_preferred(self, rows: Ids, tokens: Ids, scores: Scores) -> None:
        """Takes each token of this step that outscored all that its row allows, by rising row."""
        bounds = np.searchsorted(rows, np.arange(len(self._rows) + 1))
        for index, row in enumerate(self._rows):
            if not row.matcher.is_finished:
                own = slice(*bounds[index : index + 2])
                self._preferred[_key(self._ids[index])] = tokens[own].copy(), scores[own].copy()

    def _follow(self, ids: Ids) -> list[bool] | None:
        """Whether each row is still on the schema; None if these ids begin a new call."""
        length, last_length = ids.shape[1], self._ids.shape[1]
        depth = length - 1 - self._prompts.shape[1]
        if not self._rows or depth < 0 or length > last_length + 1:
            return None
        before = [row.tobytes() for row in self._ids[:, : length - 1]]
        first_with = {stem: index for index, stem in enumerate(before)}
        rows, used = [], set()
        for index, stem in enumerate(row.tobytes() for row in ids[:, :-1]):
            parent = index if before[index : index + 1] == [stem] else first_with.get(stem)
            if parent is None:
                return None
            row = self._rows[parent]
            rows.append(_Row(row.matcher.copy(), row.taken) if parent in used else row)
            used.add(parent)
        self._rows = rows
        tokens = ids[:, -1].tolist()
        on_schema = [row.go_to(depth, token) for row, token in zip(rows, tokens, strict=True)]
        # When a draft is rejected, its place goes to a token that the mask allowed.
        return on_schema if length > last_length or any(on_schema) else None

    def results(self, sequences: Ids, context: object) -> list[Generation[T]]:
        """This also ends the call, so that any ids after it count as prompts."""
        start = self._prompts.shape[1]
        prompts = {prompt.tobytes() for prompt in self._prompts}
        if not all(row[:start].tobytes() in prompts for row in sequences):
            raise ValueError(
                "these sequences do not begin with the prompts of the last `generate` that used "
                "this processor; pass its output whole, before the next call"
            )
        self._rows = []
        return [self._replay(row, start, context) for row in sequences]

    def _replay(self, ids: Ids, start: int, context: object) -> Generation[T]:
        matcher, dead_end = self._unused.copy(), False
        logits = np.empty(len(self._vocabulary), np.float32)
        for position in range(start, len(ids)):
            if preferred := self._preferred.get(_key(ids[:position])):
                tokens, scores = preferred
                is_known = tokens < len(logits)
                logits.fill(-np.inf)
                logits[tokens[is_known]] = scores[is_known]
                dead_end = not matcher.mask_logits(logits)
            if matcher.is_finished or not matcher.allows(ids[position]):
                break
            matcher.advance(ids[position])
        return Generation(matcher.verdict(context=context), matcher.text, matcher.forced, dead_end)
