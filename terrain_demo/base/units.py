"""Heights and distances as people read them, in the system that UNITS names."""

import math

IMPERIAL = "imperial"
FOOT, MILE = 0.3048, 1609.344  # metres


def height_unit(units: str) -> tuple[float, str]:
    """Return the metres in the unit of height, and its symbol."""
    return (FOOT, "ft") if units == IMPERIAL else (1.0, "m")


def distance_unit(units: str) -> tuple[float, str]:
    """Return the metres in the unit of distance, and its symbol."""
    return (MILE, "mi") if units == IMPERIAL else (1000.0, "km")


def height_text(metres: float, units: str) -> str:
    """Return a height such as "1,917 m" or "6,288 ft"."""
    size, symbol = height_unit(units)
    return f"{round(metres / size):,} {symbol}"


def distance_text(metres: float, units: str, longest: float | None = None) -> str:
    """Return a distance such as "0.85 km", "13.4 km" or "212 mi".

    A figure that counts up to `longest` metres keeps the decimals that suit that one.
    """
    size, symbol = distance_unit(units)
    scale = abs(metres if longest is None else longest) / size
    return f"{metres / size:,.{2 if scale < 2 else 1 if scale < 200 else 0}f} {symbol}"


def duration_text(seconds: float, longest: float | None = None) -> str:
    """Return a time such as "42 min", "5 h 07 min" or "3 d 4 h". Under ten minutes it has seconds."""
    whole = math.floor(seconds + 0.5)
    if (seconds if longest is None else longest) < 600:
        return f"{whole // 60} min {whole % 60:02} s"
    hours, minutes = divmod((whole + 30) // 60, 60)
    if hours >= 48:
        return f"{hours // 24} d {hours % 24} h"
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"
