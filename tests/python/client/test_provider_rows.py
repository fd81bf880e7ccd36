import json

import pytest

import holdform
from tests.support.loopback import Answer, Provider

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


def answering(number):
    return Provider(lambda _: Answer(json.dumps({"n": number})))


def test_two_clients_have_tables_of_their_own(tmp_path):
    with answering(1) as one, answering(2) as two:
        file = tmp_path / "rows.json"
        file.write_text(json.dumps({"acme": {"base_url": two.url}}), encoding="utf-16")
        with (
            holdform.Client("acme/m", providers={"acme": {"base_url": one.url}}) as first,
            holdform.Client("acme/m", providers=file) as second,
        ):
            file.unlink()
            assert first.extract(SCHEMA, "Which?") == {"n": 1}
            assert second.extract(SCHEMA, "Which?", max_tokens=9) == {"n": 2}
            moved = {"acme": {"base_url": two.url}}
            assert first.extract(SCHEMA, "Which?", providers=moved) == {"n": 2}
    with pytest.raises(ValueError, match='there is no provider "acme"'):
        holdform.Client("acme/m")


def test_the_variable_names_a_file_and_a_wrong_one_fails_at_once(tmp_path, monkeypatch):
    file = tmp_path / "rows.json"
    monkeypatch.setenv("HOLDFORM_PROVIDERS", str(file))
    with pytest.raises(FileNotFoundError):
        holdform.Client("openai/m")
    file.write_text('{"acme":\n {"url": "http://h"}}')
    with pytest.raises(ValueError, match=r'rows\.json:2:3: there is no field "url"'):
        holdform.Client("acme/m")
    with pytest.raises(TypeError, match="providers takes a path or a Mapping"):
        holdform.Client("acme/m", providers=["acme"])
