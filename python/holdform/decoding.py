"""Token masks, which keep a local model to valid values. See docs/constrain/transformers.md."""

import operator
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, NamedTuple, SupportsIndex, TypedDict, TypeVar, overload

from holdform import _core
from holdform._decoding import tokenizers
from holdform._json import loads
from holdform._schema import Schema, as_schema
from holdform._verdict import Verdict

__all__ = ["Deferral", "Fault", "Forced", "Matcher", "MatcherOptions", "TextMatcher", "Vocabulary"]

T = TypeVar("T")
TokenIds = SupportsIndex | Iterable[SupportsIndex]
KeyOrder = Literal["any", "schema"]
Thinking = Literal["none", "optional", "open"]

_THINKING_TAGS = ("<think>", "</think>")


class Forced(NamedTuple):
    """A place where a limit, and not the model, chose the text."""

    pointer: str
    limit: str
    """The schema's keyword, such as "maximum"; or "max_tokens", "spelling" or "condition"."""


class Deferral(NamedTuple):
    """A check that runs only when its value closes. `pointer` leads into the schema."""

    pointer: str
    keyword: str


class Fault(NamedTuple):
    """Where and why a text died."""

    offset: int
    """Of the first byte that could not be taken."""
    pointer: str
    keyword: str
    message: str
    limit: Any
    """The keyword's value, where one subschema is to blame."""


class Vocabulary(_core.Vocabulary):
    """The bytes that each token writes. One with none, or None, is never allowed.

    Make it once for a model: it takes a moment, and keeps what it learns about patterns. It
    pickles, and threads may share it.
    """

    __slots__ = ()

    def __init__(self, token_bytes: Iterable[bytes | None], eos_token_id: TokenIds = 0) -> None:
        if isinstance(token_bytes, Mapping):
            raise TypeError("token_bytes takes a list in the order of the ids, not a mapping")
        tokens = [token if type(token) is bytes else _as_bytes(token) for token in token_bytes]
        ends = _token_ids(eos_token_id)
        if not ends or not all(0 <= end < len(tokens) for end in ends):
            raise ValueError(f"eos_token_id must be among the {len(tokens)} tokens; not {ends}")
        super().__init__(tokens, ends)

    @classmethod
    def from_tokenizer(
        cls,
        tokenizer: object,
        model: object = None,
        *,
        eos_token_id: TokenIds | None = None,
        keep: Collection[str] = _THINKING_TAGS,
    ) -> "Vocabulary":
        """From a Hugging Face tokenizer, or the path of a tokenizer.json or its folder.

        The end tokens are those of the model's generation config, or else the tokenizer's. Control
        tokens are never allowed, except those in `keep`.
        """
        tokens = tokenizers.token_bytes(tokenizer, keep)
        if eos_token_id is None:
            eos_token_id = tokenizers.end_tokens(tokenizer, model)
        return cls(tokens, eos_token_id)

    @classmethod
    def from_tiktoken(
        cls,
        encoding: Any,
        *,
        eos_token_id: TokenIds | None = None,
        keep: Collection[str] = _THINKING_TAGS,
    ) -> "Vocabulary":
        """From a tiktoken encoding. The end token is by default its <|endoftext|>."""
        if eos_token_id is None:
            if "<|endoftext|>" not in encoding.special_tokens_set:
                raise ValueError("the encoding has no <|endoftext|>; pass eos_token_id")
            eos_token_id = encoding.eot_token
        return cls(tokenizers.tiktoken_bytes(encoding, keep), eos_token_id)

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, ([self[token] for token in range(len(self))], self.eos_token_ids)

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} tokens, ending with {self.eos_token_ids}>"


def _as_bytes(token: object) -> bytes:
    if token is None:
        return b""
    if not isinstance(token, bytes | bytearray | memoryview):
        raise TypeError(
            f"token_bytes takes bytes, not {type(token).__name__}; "
            "for a tokenizer's own spelling of its tokens, use Vocabulary.from_tokenizer"
        )
    return bytes(token)


def _token_ids(ids: Any) -> list[int]:
    """An array or a tensor may hold one id or several, which only `tolist` tells apart."""
    ids = ids.tolist() if hasattr(ids, "tolist") else ids
    try:
        return list(map(operator.index, ids if isinstance(ids, Iterable) else [ids]))
    except TypeError:
        raise TypeError(f"eos_token_id takes an id or a list of ids; not {ids!r}") from None


def _count(name: str, value: int | None) -> int | None:
    if value is not None and not (isinstance(value, SupportsIndex) and 0 <= value < 2**63):
        raise ValueError(f"{name} takes a whole number from 0, or None; not {value!r}")
    return value


def _choice(name: str, value: str, *choices: str) -> int:
    """The choices stand in the order of the engine's enum."""
    if value not in choices:
        raise ValueError(f"{name} takes {', '.join(map(repr, choices))}; not {value!r}")
    return choices.index(value)


def _tags(tags: tuple[str, str]) -> tuple[str, str]:
    if isinstance(tags, str) or len(tags) != 2 or not all(t and isinstance(t, str) for t in tags):
        raise ValueError(f"thinking_tags takes a pair such as {_THINKING_TAGS}; not {tags!r}")
    return tags


class MatcherOptions(TypedDict, total=False):
    """The keyword options of a Matcher."""

    key_order: KeyOrder
    max_whitespace: int | None
    thinking: Thinking
    thinking_tags: tuple[str, str]
    enforce_limits: bool


class Matcher(_core.Matcher[T]):
    """One sequence of tokens under a schema, which is anything that `holdform.check` takes.

    With `max_tokens`, the value closes within so many. Raises ValueError if no value can.
    Copying an unused matcher is the quick way to get another.
    """

    __slots__ = ("_schema",)

    @overload
    def __init__(
        self,
        schema: type[T] | Schema[T],
        vocabulary: Vocabulary,
        max_tokens: int | None = None,
        *,
        key_order: KeyOrder = ...,
        max_whitespace: int | None = ...,
        thinking: Thinking = ...,
        thinking_tags: tuple[str, str] = ...,
        enforce_limits: bool = ...,
    ) -> None: ...
    @overload
    def __init__(
        self: "Matcher[Any]",
        schema: object,
        vocabulary: Vocabulary,
        max_tokens: int | None = None,
        *,
        key_order: KeyOrder = ...,
        max_whitespace: int | None = ...,
        thinking: Thinking = ...,
        thinking_tags: tuple[str, str] = ...,
        enforce_limits: bool = ...,
    ) -> None: ...
    def __init__(
        self,
        schema: object,
        vocabulary: Vocabulary,
        max_tokens: int | None = None,
        *,
        key_order: KeyOrder = "any",
        max_whitespace: int | None = None,
        thinking: Thinking = "none",
        thinking_tags: tuple[str, str] = _THINKING_TAGS,
        enforce_limits: bool = False,
    ) -> None:
        if not isinstance(vocabulary, Vocabulary):
            raise TypeError(
                f"vocabulary takes a Vocabulary, not {type(vocabulary).__name__}; "
                "Vocabulary.from_tokenizer makes one"
            )
        self._schema: Schema[T] = as_schema(schema)
        super().__init__(
            self._schema._compiled,
            vocabulary,
            _count("max_tokens", max_tokens),
            _choice("key_order", key_order, "any", "schema"),
            _count("max_whitespace", max_whitespace),
            _choice("thinking", thinking, "none", "optional", "open"),
            _tags(thinking_tags),
            enforce_limits,
        )

    @property
    def forced(self) -> list[Forced]:
        """Unless this is empty, the text may be valid but is not what the model meant."""
        return [Forced(*fields) for fields in self._forced()]

    @property
    def deferred(self) -> list[Deferral]:
        """What the masks cannot enforce before a value closes."""
        return [Deferral(*fields) for fields in self._deferred()]

    def verdict(self, *, context: object = None) -> Verdict[T]:
        """Judges the text as `holdform.check` does, and a class has the last word.

        A forced value is never returned. `context` goes to the class's validators.
        """
        schema = self._schema
        return schema._verdict(*self._judge(schema._compiled, schema._judge, context))

    def copy(self) -> "Matcher[T]":
        twin = type(self).__new__(type(self))
        _core.Matcher.__init__(twin, self)
        twin._schema = self._schema
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Matcher[T]":
        return self.copy()


class TextMatcher(_core.TextMatcher):
    """Judges strict JSON while it is being written. A class's own validators do not run."""

    __slots__ = ()

    def __init__(self, schema: object) -> None:
        super().__init__(as_schema(schema)._compiled)

    @property
    def fault(self) -> Fault | None:
        """None unless the text is dead."""
        fields = self._fault()
        return fields and Fault(*fields[:4], loads(fields[4]))

    @property
    def deferred(self) -> list[Deferral]:
        """The checks under which a text may stay alive with no way to pass."""
        return [Deferral(*fields) for fields in self._deferred()]

    def copy(self) -> "TextMatcher":
        twin = type(self).__new__(type(self))
        _core.TextMatcher.__init__(twin, self)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "TextMatcher":
        return self.copy()
