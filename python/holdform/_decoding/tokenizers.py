"""Finds the bytes that each token of a real tokenizer writes, without importing its library."""

import contextlib
import json
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_UNPRINTABLE = sorted(set(range(0x100)) - set(_PRINTABLE))
# Byte-level BPE spells a printable byte as in Latin-1, and numbers the others from U+0100.
_BYTE_OF = {chr(b): b for b in _PRINTABLE} | {chr(0x100 + n): b for n, b in enumerate(_UNPRINTABLE)}
_MAX_TOKENS = 1 << 24
_FALLBACK = re.compile("<0x([0-9A-Fa-f]{2})>")


def _file_of(path: str | os.PathLike[str]) -> Path:
    return Path(path, "tokenizer.json") if os.path.isdir(path) else Path(path)


def _read(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except ValueError as error:
        raise ValueError(f"{file} is not JSON: {error}") from None


def _description(tokenizer: object) -> dict[str, Any]:
    """The content of its tokenizer.json."""
    backend = getattr(tokenizer, "backend_tokenizer", tokenizer)
    if isinstance(tokenizer, str | os.PathLike):
        description = _read(_file_of(tokenizer))
    elif hasattr(backend, "to_str"):
        description = json.loads(backend.to_str())
    else:
        raise TypeError(
            "the tokenizer must be one of the tokenizers library, a transformers one built on it, "
            f"or the path of a tokenizer.json; not {type(tokenizer).__name__}"
        )
    if not isinstance(description, dict) or not isinstance(description.get("model"), dict):
        raise ValueError(f"{tokenizer} is not a tokenizer.json: it has no model")
    return description


def _unmappable(reason: str) -> ValueError:
    return ValueError(
        f"this tokenizer's tokens do not spell text byte for byte, since {reason}; "
        "masks need byte-level BPE or SentencePiece"
    )


def _steps(decoder: dict[str, Any] | None) -> list[dict[str, Any]]:
    if decoder is None:
        raise _unmappable("it has no decoder")
    if decoder["type"] != "Sequence":
        return [decoder]
    return [step for part in decoder["decoders"] for step in _steps(part)]


class _Speller:
    """Does to one token what the tokenizer's decoder does."""

    def __init__(self, decoder: dict[str, Any] | None) -> None:
        self._replacements: list[tuple[str, str]] = []
        self._kinds: set[str] = set()
        for step in _steps(decoder):
            kind = step["type"]
            # Once tokens are joined, Strip trims only the text's ends, where JSON ignores spaces.
            trims_ends = kind == "Strip" and step["content"] == " " and "Fuse" in self._kinds
            if kind == "Metaspace":
                self._replacements.append((step["replacement"], " "))
            elif kind == "Replace" and "String" in step["pattern"]:
                self._replacements.append((step["pattern"]["String"], step["content"]))
            elif kind not in ("ByteLevel", "ByteFallback", "Fuse") and not trims_ends:
                raise _unmappable(f"it decodes with {kind}")
            self._kinds.add(kind)

    def piece(self, text: str) -> bytes:
        if "ByteFallback" in self._kinds and (byte := _FALLBACK.fullmatch(text)):
            return bytes.fromhex(byte[1])
        if "ByteLevel" in self._kinds:
            with contextlib.suppress(KeyError):
                return bytes(map(_BYTE_OF.__getitem__, text))
        for mark, meaning in self._replacements:
            text = text.replace(mark, meaning)
        return text.encode()

    def added(self, text: str) -> bytes:
        """An added token is matched before text is turned into byte-level letters."""
        return (
            text.encode() if "ByteLevel" in self._kinds and not text.isascii() else self.piece(text)
        )


def _pieces(model: dict[str, Any]) -> dict[int, str]:
    """By id, without the unknown token."""
    if model.get("end_of_word_suffix") or model.get("continuing_subword_prefix"):
        raise _unmappable("it marks words as WordPiece does")
    if isinstance(model["vocab"], list):
        entries = enumerate(model["vocab"])
        return {token: text for token, (text, _) in entries if token != model.get("unk_id")}
    return {token: text for text, token in model["vocab"].items() if text != model.get("unk_token")}


def _spell_all(description: dict[str, Any], keep: Collection[str]) -> dict[int, bytes]:
    speller = _Speller(description.get("decoder"))
    spelt = {token: speller.piece(text) for token, text in _pieces(description["model"]).items()}
    for added in description.get("added_tokens", ()):
        token, text = added["id"], added["content"]
        spelt[token] = b"" if added["special"] and text not in keep else speller.added(text)
    return spelt


def token_bytes(tokenizer: object, keep: Collection[str]) -> list[bytes]:
    description = _description(tokenizer)
    try:
        spelt = _spell_all(description, keep)
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"{tokenizer} is not laid out as a tokenizer.json: {error!r}") from error
    for token in spelt:
        if not isinstance(token, int) or not 0 <= token < _MAX_TOKENS:
            raise ValueError(f"{tokenizer} has {token!r} where a token's id should be")
    return [spelt.get(token, b"") for token in range(max(spelt, default=-1) + 1)]


def _end_tokens_beside(file: Path) -> Any:
    def setting(name: str, key: str) -> Any:
        path = file.with_name(name)
        return _read(path).get(key) if path.exists() else None

    for name in ("generation_config.json", "config.json"):
        if (ids := setting(name, "eos_token_id")) is not None:
            return ids
    end = setting("tokenizer_config.json", "eos_token")
    text = end["content"] if isinstance(end, dict) else end
    added = _description(file).get("added_tokens", ())
    return next((token["id"] for token in added if token["content"] == text), None)


def end_tokens(tokenizer: object, model: object) -> Any:
    """`generate` stops only at those of the generation config, so they come first."""
    ids = getattr(getattr(model, "generation_config", model), "eos_token_id", None)
    if ids is None and isinstance(tokenizer, str | os.PathLike):
        ids = _end_tokens_beside(_file_of(tokenizer))
    if ids is None:
        ids = getattr(tokenizer, "eos_token_id", None)
    if ids is None:
        raise ValueError("the tokenizer does not name its end token; pass eos_token_id")
    return ids


def tiktoken_bytes(encoding: Any, keep: Collection[str]) -> list[bytes]:
    tokens = [b""] * encoding.n_vocab
    kept = [name.encode() for name in encoding.special_tokens_set if name in keep]
    for text in (*encoding.token_byte_values(), *kept):
        tokens[encoding.encode_single_token(text)] = text
    return tokens
