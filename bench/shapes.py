"""Responses in several shapes, each with the Pydantic model that gives its schema."""

import json
import random
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from bench.common import TEST_DATA


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Line(Closed):
    description: str = Field(min_length=1, max_length=120)
    quantity: int = Field(ge=1)
    unit_price: float = Field(ge=0)


class Ticket(Closed):
    order_id: str = Field(pattern=r"^ORD-\d{6}$")
    category: Literal["billing", "shipping", "returns", "other"]
    summary: str = Field(min_length=20, max_length=400)
    confidence: float = Field(ge=0, le=1)
    needs_human: bool
    items: list[Line] = Field(min_length=1, max_length=10)


class Label(Closed):
    label: Literal["spam", "ham"]
    score: float = Field(ge=0, le=1)


class Essay(Closed):
    reasoning: str = Field(max_length=20_000)
    answer: str


class Branch(Closed):
    name: str
    children: list["Branch"]


class Tree(Closed):
    root: Branch


class Series(Closed):
    values: list[Annotated[float, Field(ge=-1000, le=1000)]]


@dataclass(frozen=True)
class Shape:
    name: str
    schema: str
    text: str
    faults: int = 0


def shape(name: str, model: type[BaseModel], value: Any, faults: int = 0) -> Shape:
    text = json.dumps(value, ensure_ascii=False, indent=2 if model is Ticket else None)
    return Shape(name, json.dumps(model.model_json_schema()), text, faults)


def ticket() -> dict[str, Any]:
    goods = [
        ("Tent for two, green, with pegs", 1, 189.0),
        ("Gas cartridge, 230 grams", 4, 6.45),
        ("Folding stool in aluminium", 2, 24.9),
    ]
    return {
        "order_id": "ORD-730214",
        "category": "shipping",
        "summary": 'The parcel has been marked "out for delivery" for six days. The buyer leaves '
        "for Tromsø on Monday, and asks us either to find it by Saturday or to send the same goods "
        "again by express, at our cost, to the address of her office.",
        "confidence": 0.93,
        "needs_human": False,
        "items": [{"description": d, "quantity": q, "unit_price": p} for d, q, p in goods],
    }


def shared(name: str, file: str, faults: int = 0) -> list[Shape]:
    folder = TEST_DATA / "speed"
    if not folder.exists():
        return []
    schema, text = ((folder / f).read_text(encoding="utf-8") for f in ("schema.json", file))
    return [Shape(name, schema, text, faults)]


def parseable() -> list[Shape]:
    wrong: dict[str, Any] = ticket() | {"order_id": "730214", "category": "lost", "confidence": 93}
    wrong["items"][0]["quantity"] = "1"
    del wrong["items"][2]["unit_price"]
    step = (
        'Take the next row, compare it with the "total" so far, and keep the larger of the two.\n'
    )
    korean = "주문하신 상품은 내일 오전에 도착할 예정이며, 부재 시에는 경비실에 맡겨 드립니다. "
    branch: dict[str, Any] = {"name": "leaf", "children": []}
    for level in range(40):
        branch = {"name": f"level {level}", "children": [branch]}
    numbers = random.Random(1)
    return [
        *shared("Reference ticket", "valid.json"),
        *shared("Reference ticket, five violations", "invalid.json", 5),
        shape("Ticket", Ticket, ticket()),
        shape("Ticket, five violations", Ticket, wrong, 5),
        shape("Small", Label, {"label": "spam", "score": 0.98}),
        shape("Long strings", Essay, {"reasoning": step * 100, "answer": "42"}),
        shape("Deep", Tree, {"root": branch}),
        shape(
            "Numbers",
            Series,
            {"values": [round(numbers.uniform(-999, 999), 3) for _ in range(1000)]},
        ),
        shape("Korean", Essay, {"reasoning": korean * 60, "answer": "내일 오전"}),
    ]


def fenced_with_slips() -> list[Shape]:
    plain = shape("Ticket", Ticket, ticket())
    slipped = plain.text.replace("false", "False").replace("24.9", "24.9,")
    own = Shape(plain.name, plain.schema, f"Here you are:\n```json\n{slipped}\n```\n", 4)
    return [*shared("Reference ticket", "broken.txt", 4), own]
