"""Schemas from logged requests and from YAML, and `where`."""

import pickle

import pytest

import holdform


def call(limit, model="a"):
    schema = {"type": "object", "properties": {"name": {"maxLength": limit}}}
    held = {"type": "json_schema", "json_schema": {"name": "Ticket", "schema": schema}}
    return {"model": model, "request": {"response_format": held}, "response": '{"name": "abcdef"}'}


@pytest.mark.parametrize(("versions", "groups"), [(1, 1), (8, 8), (9, 1)])
def test_parts_with_other_versions_merge_into_the_whole(versions, groups):
    records = [call(limit) for limit in range(1, versions + 1)]
    parts = [pickle.loads(pickle.dumps(holdform.analyze([record]))) for record in records]
    merged, whole = parts[-1].merge(*parts[:-1]).to_dict(), holdform.analyze(records).to_dict()
    assert len(whole["groups"]) == groups
    for part in ("groups", "advice", "lengths"):
        assert merged[part] == whole[part]


def test_the_suggested_schema_is_compared_with_the_logged_one():
    suggested = holdform.analyze([call(5)]).suggested_schema()
    assert holdform.compare([call(5)], against=suggested).to_dict()["fixed"] == 1


def test_where_takes_a_mapping_or_conditions():
    records = [call(5, model) for model in "abc"]
    for where in ({"model": ["a", "b"]}, "model!=c", ["model=a", "model=b"]):
        assert holdform.analyze(records, where=where).to_dict()["records"] == 2
    with pytest.raises(ValueError, match='no record has "z"'):
        holdform.analyze(records, where={"model": "z"})
    with pytest.raises(ValueError, match="pass schema="):
        holdform.analyze([{"response": "{}"}])


def test_a_path_may_point_into_yaml(tmp_path):
    api = tmp_path / "api.yaml"
    api.write_text(
        "openapi: 3.0.0\ncomponents:\n  schemas:\n    A: {items: {$ref: b.yaml}}\n    C: {type: x}"
    )
    (tmp_path / "b.yaml").write_text("{type: string, nullable: true}")
    schema = holdform.Schema(f"{api}#/components/schemas/A")
    assert (schema.check("[null]").ok, schema.check("[1]").ok) == (True, False)
    with pytest.raises(holdform.SchemaError, match=r"api\.yaml:5:15"):
        holdform.Schema(f"{api}#/components/schemas/C")
    with pytest.raises(FileNotFoundError):
        holdform.Schema(tmp_path / "absent.yaml")
