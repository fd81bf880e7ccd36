"""Token masks for `generate` of Hugging Face transformers. See docs/constrain/transformers.md."""

import math
from typing import Any, Generic, TypeVar, overload

import numpy as np
import torch
from typing_extensions import Unpack

from holdform._decoding.beams import Beams, Generation
from holdform._schema import Schema
from holdform.decoding import Matcher, MatcherOptions, Vocabulary

__all__ = ["Generation", "LogitsProcessor"]

T = TypeVar("T")

# Low enough to lose a beam search, and yet finite in half precision at a low temperature.
_LAST_RESORT = -1000.0


def _array(tensor: torch.Tensor) -> Any:
    return tensor.numpy(force=True)


class LogitsProcessor(Generic[T]):
    """Lets each row of `generate` write only a valid value. It serves one call at a time.

    Give `max_tokens` the value of `max_new_tokens`. The other options are those of a Matcher.
    """

    @overload
    def __init__(
        self,
        schema: type[T] | Schema[T],
        vocabulary: Vocabulary,
        max_tokens: int | None = None,
        **options: Unpack[MatcherOptions],
    ) -> None: ...
    @overload
    def __init__(
        self: "LogitsProcessor[Any]",
        schema: object,
        vocabulary: Vocabulary,
        max_tokens: int | None = None,
        **options: Unpack[MatcherOptions],
    ) -> None: ...
    def __init__(
        self,
        schema: object,
        vocabulary: Vocabulary,
        max_tokens: int | None = None,
        **options: Unpack[MatcherOptions],
    ) -> None:
        matcher = Matcher(schema, vocabulary, max_tokens, **options)
        self._beams: Beams[T] = Beams(matcher, vocabulary)
        self._ends = vocabulary.eos_token_ids

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        """The scores stay on their device; only those of barred favourites are fetched."""
        ids = np.array(_array(input_ids), np.int64)
        masks = self._beams.step(ids, scores.shape[-1])
        off_schema = ~masks.max(axis=1, keepdims=True)
        masks[:, self._ends] |= off_schema
        allowed = torch.from_numpy(masks).to(scores.device)
        masked = torch.where(allowed, scores, -math.inf)
        best = masked.amax(-1, keepdim=True)
        rows, tokens = (scores > best).nonzero(as_tuple=True)
        self._beams.note_preferred(*map(_array, (rows, tokens, scores[rows, tokens].float())))
        # An earlier processor may have barred every allowed token, and softmax would give NaN.
        stuck = best.isneginf() | torch.from_numpy(off_schema).to(scores.device)
        return masked.masked_fill_(allowed & stuck, _LAST_RESORT)

    def results(self, output: Any, *, context: object = None) -> list[Generation[T]]:
        """One for each row of what the last `generate` returned, prompts included.

        `context` goes to the class's validators.
        """
        sequences = _array(torch.as_tensor(getattr(output, "sequences", output)))
        return self._beams.results(np.atleast_2d(sequences).astype(np.int64), context)
