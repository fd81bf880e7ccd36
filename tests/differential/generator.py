"""Random schemas and values, over so few keys and scalars that they often meet."""

import random

KEYS = ["a", "b", "c", "ab"]
SCALARS = [None, True, False, 0, 1, 1.0, 2, -1, 1.5, 6, "", "a", "ab", "b1", "é😀"]
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]
PATTERNS = ["^a", "b$", "^[ab]+$", "^.{2}$", "[0-9]", "^(?!a)"]
UNEVALUATED = ["unevaluatedItems", "unevaluatedProperties"]
OPTIONAL = ["contains", "additionalProperties", *UNEVALUATED]
DEFINITIONS = 3


class Generator:
    def __init__(self, draft, seed):
        self.draft = draft
        self.random = random.Random(f"{draft} {seed}")
        self.folder = "definitions" if draft == "7" else "$defs"
        self.unused = []

    def value(self, depth=2):
        kind = self.random.randrange(5) if depth else 0
        if kind == 0:
            return self.random.choice(SCALARS)
        if kind < 3:
            return [self.value(self.random.randrange(depth)) for _ in range(self.count())]
        return {key: self.value(self.random.randrange(depth)) for key in self.some(KEYS)}

    def document(self):
        # Each goes without some keywords, so that a peer's known fault spoils only some documents.
        self.unused = self.random.sample(OPTIONAL, 2)
        root = self.keywords(3, DEFINITIONS)
        root[self.folder] = {f"d{n}": self.schema(2, n) for n in range(DEFINITIONS)}
        return root

    def schema(self, depth, reach):
        """`reach` is how many definitions it may name without a loop on the same value."""
        if depth < 0 or self.random.random() < 0.15:
            return self.random.random() < 0.7
        return self.keywords(depth, reach)

    def keywords(self, depth, reach):
        makers = self.assertions()
        if depth > 0 and self.random.random() < 0.9:
            makers = self.applicators(depth - 1, reach)
        names = self.random.sample(sorted(makers), self.random.randint(1, depth + 1))
        schema = {name: makers[name]() for name in names}
        if "if" in schema:
            schema |= {name: self.schema(depth - 1, reach) for name in self.some(["then", "else"])}
        if self.draft != "7":
            if "contains" in schema:
                schema |= {name: self.count() for name in self.some(["minContains", "maxContains"])}
            if depth > 1 and self.random.random() < 0.3:
                name = self.random.choice(UNEVALUATED)
                schema[name] = self.random.choice([False, self.schema(0, DEFINITIONS)])
        return {name: value for name, value in schema.items() if name not in self.unused}

    def assertions(self):
        pick = self.random.choice
        sizes = [end + of for end in ("min", "max") for of in ("Length", "Items", "Properties")]
        bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]
        return {
            **dict.fromkeys(sizes, self.count),
            **dict.fromkeys(bounds, lambda: pick([0, 1, 1.5])),
            "type": lambda: self.random.sample(TYPES, self.random.randint(1, 4)),
            "const": lambda: self.value(1),
            "enum": lambda: [self.value(1) for _ in range(4)],
            "multipleOf": lambda: pick([0.5, 2, 3]),
            "pattern": lambda: pick(PATTERNS),
            "required": lambda: self.some(KEYS),
            "uniqueItems": lambda: True,
        }

    def applicators(self, depth, reach):
        def here():
            return self.schema(depth, reach)

        def below():
            if self.random.random() < 0.1:
                return {"$ref": "#"}
            return self.schema(self.random.randint(0, depth), DEFINITIONS)

        def several(make):
            return lambda: [make() for _ in range(self.random.randint(1, 3))]

        def keyed(keys, make):
            return lambda: {key: make() for key in self.some(keys)}

        def tagged():
            return [
                {"properties": {"a": {"const": tag}, "b": below()}, "required": self.some(["a"])}
                for tag in self.random.choices(SCALARS, k=3)
            ]

        def union():
            return tagged() if self.random.random() < 0.2 else several(here)()

        makers = {
            **dict.fromkeys(["not", "if"], here),
            **dict.fromkeys(["anyOf", "oneOf"], union),
            **dict.fromkeys(["items", "contains", "additionalProperties", "propertyNames"], below),
            "allOf": several(here),
            "properties": keyed(KEYS, below),
            "patternProperties": keyed(PATTERNS, below),
        }
        if reach:
            makers["$ref"] = lambda: f"#/{self.folder}/d{self.random.randrange(reach)}"
        if self.draft == "2020-12":
            makers["prefixItems"] = several(below)
        else:
            makers["items"] = self.random.choice([below, several(below)])
            makers["additionalItems"] = below
        required = keyed(KEYS, lambda: self.some(KEYS))
        if self.draft == "7":
            makers["dependencies"] = self.random.choice([required, keyed(KEYS, here)])
        else:
            makers |= {"dependentRequired": required, "dependentSchemas": keyed(KEYS, here)}
        return makers

    def count(self):
        return self.random.randrange(4)

    def some(self, choices):
        return self.random.sample(choices, min(len(choices), self.count()))
