"""Reads a latitude and longitude as people paste them."""

import re

from terrain_demo.base.errors import UserError

_NUMBER = r"\d+(?:\.\d*)?|\.\d+"
_ANGLE = rf"([-+]?)({_NUMBER}) *(?:°(?: *({_NUMBER}) *'(?: *({_NUMBER}) *\")?)?)?"
_PAIRS = (  # each finds a compass letter, which may be empty, and an angle, twice
    (re.compile(rf"{_ANGLE} *([NSEW]?)(?:(?<=[NSEW])[ ,;/]*|[ ,;/]+){_ANGLE} *([NSEW]?)"), (5, 1, 10, 6)),
    (re.compile(rf"([NSEW]) *{_ANGLE}[ ,;/]*([NSEW]) *{_ANGLE}"), (1, 2, 6, 7)),
)
_TYPESET = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{PRIME}\u2019\N{DOUBLE PRIME}\u201dº", "--''\"\"°")
_DECIMAL_COMMAS = re.compile(r"([-+]?\d+),(\d+\D+?\d+),(\d+\D*)")
_MEANT_AS_COORDINATES = re.compile(r"(?=.*\d)(?=.*[.,°])[-+\d.,;/°'\" NSEW]+")


def parse_coordinates(text: str) -> tuple[float, float] | None:
    """Return the latitude and longitude in text such as 44.27,-71.3 or 45°58'35"N 7°39'31"E.

    Return None for a name. Text that only looks like coordinates is refused, and so never searched for.
    """
    plain = " ".join(text.upper().translate(_TYPESET).replace("''", '"').strip(" ()[]").split())
    if commas := _DECIMAL_COMMAS.fullmatch(plain):
        plain = ".".join(commas.groups())
    for pattern, groups in _PAIRS:
        if found := pattern.fullmatch(plain):
            return _checked(text, found, *groups)
    if _MEANT_AS_COORDINATES.fullmatch(plain):
        raise UserError(f"{text!r:.80} is not a latitude and a longitude, such as 44.27,-71.30.")
    return None


def describe(latitude: float, longitude: float) -> str:
    """Return a position as `--place` takes it."""
    return ",".join(f"{round(each, 5) + 0.0:.10g}" for each in (latitude, longitude))


def _checked(text: str, found: re.Match[str], *groups: int) -> tuple[float, float]:
    sides, angles = [found[each] for each in groups[::2]], []
    for side, first in zip(sides, groups[1::2], strict=True):
        if any(float(found[first + place] or 0) > 60 for place in (2, 3)):
            raise UserError(
                f"{text!r:.80} has over 60 minutes or seconds. Check it, or give decimal degrees."
            )
        size = sum(float(found[first + 1 + place] or 0) / 60**place for place in range(3))
        angles.append(-size if found[first] == "-" or side in ("S", "W") else size)
    axes = [side and "NS" * (side in "NS") + "EW" * (side in "EW") for side in sides]
    latitude, longitude = angles[::-1] if axes[0] == "EW" or axes[1] == "NS" else angles
    if abs(latitude) > 90 or not -180 <= longitude <= 360 or "" != axes[0] == axes[1]:
        raise UserError(
            f"{text!r:.80} is not on the Earth. Give the latitude first, from -90 to 90, "
            "and then the longitude, from -180 to 180."
        )
    return round(latitude, 6), round(longitude - 360 * (longitude >= 180), 6)
