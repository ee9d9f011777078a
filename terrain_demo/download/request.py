"""One thing to ask a server for, and how to tell that the answer is whole."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

Value = TypeVar("Value")

MAX_AT_ONCE = 4  # requests


class Damaged(Exception):
    """A reply is not what was asked for. The message names what it is, to follow the word "sent"."""


@dataclass(frozen=True)
class Request(Generic[Value]):
    """A URL, or a span of its bytes. A reply is kept only if `parse` does not raise Damaged."""

    url: str
    parse: Callable[[bytes], Value]
    max_bytes: int
    span: range | None = None


def parse_json(kind: type[Value], data: bytes) -> Value:
    """Decode JSON that must have the shape of `kind`."""
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Damaged("a reply that is not the JSON expected") from None
