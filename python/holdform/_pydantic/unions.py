"""Finds the members of a union that one answer could fit alike, and gives their classes tags.

Of two such *rivals*, Pydantic would always take the first. So the schema that the model sees asks
for one more key, whose value is the name of the class. Classes that already have a field to tell
them apart need none.
"""

import copy
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from holdform._pydantic.core import (
    ANY,
    CLASSES,
    COLLECTIONS,
    FIELD_LISTS,
    MAPPINGS,
    Core,
    Definitions,
    Field,
    choices_of,
    constants_of,
    extra_of,
    fields_of,
)
from holdform._pydantic.keys import listed
from holdform._pydantic.scalars import Refusal

_JSON_TYPES = {
    **dict.fromkeys(("int", "float", "decimal"), "number"),
    **dict.fromkeys(("bytes", "date", "datetime", "time", "timedelta", "url", "uuid"), "str"),
    **dict.fromkeys((*COLLECTIONS, "tuple"), "array"),
    **dict.fromkeys(MAPPINGS, "dict"),
    "function-plain": "any",
}


class Member(NamedTuple):
    """A class that is a member of a union, or that fills a list or a dict that is."""

    position: int
    cls: type
    containers: tuple[str, ...]
    kinds: dict[str, frozenset[object]]
    """For each key, the kinds of value that it takes."""
    required: frozenset[str]
    drops_unknown_keys: bool

    def objects_in(self, value: Any) -> list[Any]:
        found = [value]
        for container in self.containers:
            found = [e for each in found for e in (each.values() if container == "dict" else each)]
        return found

    def tells_apart(self, other: "Member", key: str) -> bool:
        ours, theirs = self.kinds.get(key), other.kinds.get(key)
        if ours is None or theirs is None:
            return ours is not theirs
        return ours.isdisjoint(theirs) and "any" not in ours | theirs

    def deciding_key(self, other: "Member") -> str | None:
        """A field of both, whose value fits only one."""
        shared = (key for key in self.kinds if key in other.kinds)
        return next((key for key in shared if self.tells_apart(other, key)), None)

    def is_outlined_by(self, value: dict[str, object]) -> bool:
        """Whether the object has this member's required keys, and its constants."""
        for key in value.keys() & self.kinds.keys():
            constants = {kind[1] for kind in self.kinds[key] if isinstance(kind, tuple)}
            if len(constants) == len(self.kinds[key]) and repr(value[key]) not in constants:
                return False
        return self.required <= value.keys()

    def is_rival_of(self, other: "Member") -> bool:
        # Two TypedDicts give the same plain dict.
        if self.cls is other.cls or (issubclass(self.cls, dict) and issubclass(other.cls, dict)):
            return False
        always_written = self.required | other.required
        return self.containers == other.containers and not any(
            self.tells_apart(other, key) for key in always_written
        )


class Unions:
    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        tagged: dict[type, Member] = {}
        for core in definitions.everything():
            for one, other in self._rival_pairs(core):
                if one.deciding_key(other) is None:
                    tagged |= {one.cls: one, other.cls: other}
        self.tag_key = "type"
        while any(self.tag_key in member.kinds for member in tagged.values()):
            self.tag_key = f"object_{self.tag_key}"
        self.tags: dict[type, str] = {}
        for cls in tagged:
            names = (cls.__name__ + (str(n) if n > 1 else "") for n in itertools.count(1))
            self.tags[cls] = next(name for name in names if name not in self.tags.values())

    def within(self, definitions: Definitions) -> "Unions":
        """With the same tags, for a part of the type that has a core schema of its own."""
        part = copy.copy(self)
        part._definitions = definitions
        return part

    def tag_of(self, core: Core) -> str | None:
        return self.tags.get(core["cls"]) if core["type"] in CLASSES and "cls" in core else None

    def rivals_in(self, core: Core) -> dict[int, Member]:
        """By their position in the union."""
        return {member.position: member for pair in self._rival_pairs(core) for member in pair}

    def ambiguity(self, chosen: Member, others: list[Member], value: object) -> str | None:
        """What the model should add, if nothing in the value speaks for Pydantic's choice."""
        keys = {key for each in chosen.objects_in(value) if isinstance(each, dict) for key in each}
        rivals = [
            other
            for other in others
            if chosen.is_rival_of(other) and not any(chosen.tells_apart(other, k) for k in keys)
        ]
        if not rivals:
            return None
        names = [self.tags.get(each.cls, each.cls.__name__) for each in (chosen, *rivals)]
        where = " in each object" if chosen.containers else ""
        key = chosen.deciding_key(rivals[0])
        remedy = listed([key]) if key else f"{listed([self.tag_key])}: {listed(names, ' or ')}"
        return f"fits {' and '.join(names)} alike; say which is meant by writing {remedy}{where}"

    def fuller_members(self, core: Core) -> list[tuple[Member, list[Member]]]:
        """Each member that would take an answer meant for others, and drop the keys it lacks."""
        members = [each for each in self._members(core) if not each.containers]
        found = []
        for member in members:
            fuller = [
                other
                for other in members
                if member.required <= other.kinds.keys()
                and not other.kinds.keys() <= member.kinds.keys()
                and member.deciding_key(other) is None
            ]
            if fuller and member.drops_unknown_keys:
                found.append((member, fuller))
        return found

    def dropped_keys(self, member: Member, fuller: list[Member], value: object) -> list[Refusal]:
        """A fault in a field of the class that was meant must not turn it into a smaller class."""
        if not isinstance(value, dict) or (member.cls in self.tags and self.tag_key in value):
            return []
        own = value.keys() & member.kinds.keys()
        for other in fuller:
            theirs = value.keys() & other.kinds.keys()
            if own < theirs and other.is_outlined_by(value):
                message = f"is a field of {other.cls.__name__}, and not of {member.cls.__name__}"
                return [Refusal("extra_field", message, key) for key in sorted(theirs - own)]
        return []

    def _members(self, core: Core) -> list[Member]:
        # "left_to_right" is the user's own wish for the first that fits.
        if core["type"] != "union" or core.get("mode", "smart") != "smart":
            return []
        return list(filter(None, itertools.starmap(self._member, enumerate(self.choices(core)))))

    def _rival_pairs(self, core: Core) -> Iterator[tuple[Member, Member]]:
        pairs = itertools.combinations(self._members(core), 2)
        return ((one, other) for one, other in pairs if one.is_rival_of(other))

    def choices(self, union: Core, opened: tuple[str, ...] = ()) -> list[Core]:
        """A member that is an alias of another union is replaced by the members of that."""
        choices = []
        for choice in choices_of(union):
            name = choice.get("schema_ref", "")
            inner = self._definitions.get(name, choice)
            is_alike = inner["type"] == "union" and all(
                inner.get(key) == union.get(key) for key in ("mode", "custom_error_type")
            )
            is_opened = is_alike and not (name and name in opened)
            choices += self.choices(inner, (*opened, name)) if is_opened else [choice]
        return choices

    def _member(self, index: int, core: Core) -> Member | None:
        containers: list[str] = []
        seen = set()
        while id(core := self._definitions.bare(core)) not in seen and core["type"] not in CLASSES:
            seen.add(id(core))
            if core["type"] in MAPPINGS:
                containers.append("dict")
                core = core.get("values_schema", ANY)
            elif core["type"] in COLLECTIONS:
                containers.append("array")
                core = core.get("items_schema", ANY)
            elif core["type"] == "tuple" and core.get("variadic_item_index") == 0:
                containers.append("array")
                core = core["items_schema"][0]
        if core["type"] not in CLASSES or "cls" not in core or core.get("root_model"):
            return None
        fields = self._fields(core)
        kinds = {str(path[0]): self._kinds(f.schema, set()) for f in fields for path in f.paths}
        required = frozenset(field.key for field in fields if field.is_required)
        inner = core.get("schema", core)  # A validator in its place may read any key.
        drops = inner["type"] in FIELD_LISTS and extra_of(inner, core.get("config", {})) == "ignore"
        return Member(index, core["cls"], tuple(containers), kinds, required, drops)

    def _fields(self, cls: Core) -> list[Field]:
        field_list = self._definitions.bare(cls.get("schema", cls))
        return fields_of(field_list, cls.get("config", {}))

    def _kinds(self, core: Core, seen: set[int]) -> frozenset[object]:
        core = self._definitions.bare(core)
        kind = core["type"]
        if id(core) in seen:
            return frozenset()
        seen.add(id(core))
        if (constants := constants_of(core)) is not None:
            return frozenset(("constant", repr(each)) for each in constants)
        if kind == "nullable":
            return self._kinds(core["schema"], seen) | {"none"}
        if kind in ("union", "tagged-union"):
            return frozenset().union(*(self._kinds(each, seen) for each in choices_of(core)))
        if core.get("root_model"):
            return self._kinds(core["schema"], seen)
        if kind in CLASSES:
            return frozenset([frozenset(f.key for f in self._fields(core) if f.is_required)])
        return frozenset([_JSON_TYPES.get(kind, kind)])
