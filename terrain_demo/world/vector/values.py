"""Numbers, times, names and positions as vector files write them, and the error for a bad file."""

import math
import re
from array import array
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, TypeAlias

import numpy as np

from terrain_demo.base.geometry import Floats

_MAX_NAME_LENGTH = 200
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

# Each point's latitude, longitude, elevation in metres and seconds since 1970, in turn. Any may be NaN.
Points: TypeAlias = "array[float]"
POINT_SIZE = 4
CheckCount = Callable[[int], None]  # raises a VectorError if so many points are too many


class VectorError(Exception):
    """What is wrong with a track or a layer, worded to follow the file's name."""


def as_rows(points: Points) -> Floats:
    """Return a view of some points, shape (n, POINT_SIZE)."""
    return np.frombuffer(points).reshape(-1, POINT_SIZE)


def has_position(latitude: Any, longitude: Any) -> Any:
    """Test numbers or arrays for being a real position. A receiver with no fix writes 0, 0."""
    return (abs(latitude) <= 90) & (abs(longitude) <= 360) & ((latitude != 0) | (longitude != 0))


def parse_number(text: str | None) -> float:
    """Return the number in the text, which may have a decimal comma, or NaN if it holds none."""
    try:
        return float(text.replace(",", ".")) if text else math.nan
    except ValueError:
        return math.nan


def parse_time(text: str | None) -> float:
    """Return an ISO 8601 time as seconds since 1970, or NaN. A time with no zone is in UTC."""
    if not text:
        return math.nan
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return math.nan
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def clean_name(text: str | None) -> str:
    """Return a name as one line of limited length, without control characters."""
    return " ".join(_NOT_TEXT.sub(" ", (text or "").strip()[:_MAX_NAME_LENGTH]).split())
