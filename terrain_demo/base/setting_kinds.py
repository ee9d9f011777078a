"""The types of settings. Each parses a value's text, and says which values it allows."""

import math
import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

from terrain_demo.base.units import FOOT


class Kind(Protocol):
    """The type of a setting, which parses its text and describes the values that it allows."""

    @property
    def allowed(self) -> str:
        """What may be given, to finish the sentence 'It takes ...'."""

    def parse(self, text: str) -> object:
        """The value, or ValueError."""


@dataclass(frozen=True)
class Number:
    """A setting that is a number from `low` to `high`, inclusive."""

    low: float
    high: float
    whole: bool = False
    auto: bool = False  # "auto" is allowed, and stored as None

    @property
    def allowed(self) -> str:
        span = f"a {'whole ' if self.whole else ''}number from {self.low:.10g} to {self.high:.10g}"
        return f'{span}, or "auto"' if self.auto else span

    def parse(self, text: str) -> float | None:
        if self.auto and text.lower() == "auto":
            return None
        number = float(text)
        if not self.low <= number <= self.high or (self.whole and number != math.floor(number)):
            raise ValueError(text)
        return int(number) if self.whole else number


class Choice:
    """A setting that is one of a few values, which may be given in any letter case."""

    def __init__(self, *options: bool | int | str) -> None:
        self._options = {str(int(each) if isinstance(each, bool) else each): each for each in options}
        self.options = tuple(self._options)

    @property
    def allowed(self) -> str:
        *most, last = (f'"{text}"' if isinstance(each, str) else text for text, each in self._options.items())
        return f"{', '.join(most)} or {last}"

    def parse(self, text: str) -> object:
        if text.lower() not in self._options:
            raise ValueError(text)
        return self._options[text.lower()]


class FileName:
    """A setting that names a file."""

    allowed = "a file name in double quotes"

    def parse(self, text: str) -> str:
        if not text.strip():
            raise ValueError(text)
        return text


class OptionalFile:
    """A setting that names a file, or is "none" or one of some other words."""

    def __init__(self, *words: str) -> None:
        self.words = (*words, "none")
        self.allowed = "a file name in double quotes, or " + " or ".join(f'"{word}"' for word in self.words)

    def parse(self, text: str) -> str:
        return text.lower() if text.lower() in self.words else text if text.strip() else "none"


class FileList(str):
    """The value of a setting that names files. Python may give other entries, which its text names."""

    entries: tuple[object, ...] = ()

    @classmethod
    def of(cls, entries: Iterable[object], texts: Iterable[str]) -> "FileList":
        made = cls(";".join(texts) or "none")
        made.entries = tuple(entries)
        return made


class Files(OptionalFile):
    """A setting that names some files, with semicolons or commas between, or is "none"."""

    def __init__(self) -> None:
        super().__init__()
        self.allowed = 'file names in double quotes, with ; between, or "none"'

    def files(self, text: str, folder: Path) -> FileList:
        """Return the files that some text names in a folder. One that exists may have a comma in its name."""
        names = [] if self.parse(text) in self.words else [text]
        for mark in ";,":
            names = [
                part.strip()
                for name in names
                for part in ([name] if os.path.lexists(folder / name) else name.split(mark))
            ]
        files = [folder / name for name in names if name]
        return FileList.of(files, map(str, files))


@dataclass(frozen=True)
class Addresses:
    """A setting that is some web addresses with spaces between, or "auto" or "none"."""

    what: str
    counts: range = range(1, 2)
    placeholders: tuple[str, ...] = ()  # that each must hold
    auto = True

    @property
    def allowed(self) -> str:
        return f'{self.what} in double quotes, "auto" or "none"'

    def parse(self, text: str) -> str:
        if text.strip().lower() in ("auto", "none"):
            return text.strip().lower()
        urls = text.split()
        for url in urls:
            parts = urlsplit(url)
            is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
            if not (
                is_web and url.isprintable() and '"' not in url and all(map(url.count, self.placeholders))
            ):
                raise ValueError(text)
        if len(urls) not in self.counts:
            raise ValueError(text)
        return " ".join(urls)


class Text:
    """A setting that is one line of text to show, or "auto" or "none"."""

    allowed = 'up to 200 characters in double quotes, "auto" or "none"'
    auto = True

    def parse(self, text: str) -> str:
        line = " ".join(text.split())
        if len(line) > 200 or any(unicodedata.category(each) in ("Cc", "Cs") for each in line):
            raise ValueError(text)
        # A cfg file could not hold straight quotes.
        line = re.sub(r'"([^"]*)"', r"“\1”", line).replace('"', "”")
        return line.lower() if line.lower() in ("auto", "none") else line or "none"


class PlayerName:
    """A setting that is a player's name in a shared flight."""

    allowed = "1 to 24 printable characters"

    def parse(self, text: str) -> str:
        if not (0 < len(text.strip()) <= 24 and text.isprintable() and '"' not in text):
            raise ValueError(text)
        return text.strip()


class Level(Number):
    """A setting that is a height in metres, or "none", which is stored as minus infinity."""

    @property
    def allowed(self) -> str:
        return f'{super().allowed} or "none"'

    def parse(self, text: str) -> float | None:
        return -math.inf if text.lower() == "none" else super().parse(text)


class Interval:
    """A setting that is a height between lines, in metres or feet. "auto" is stored as None."""

    allowed = 'metres from 0.001 to 100000, feet such as "100ft", 0 for none, or "auto"'
    auto = True

    def parse(self, text: str) -> float | None:
        if (text := text.strip().lower()) in ("auto", "none"):
            return None if text == "auto" else 0.0
        metres = (
            float(text.removesuffix("ft")) * FOOT if text.endswith("ft") else float(text.removesuffix("m"))
        )
        if metres and not 0.001 <= metres <= 100_000:
            raise ValueError(text)
        return round(metres, 9)


class Range:
    """A setting that is a low and a high value, or "auto", which is stored as None."""

    allowed = '"LOW,HIGH" with the lower first, such as "0,2500", or "auto"'
    auto = True

    def parse(self, text: str) -> str | None:
        if text.lower() == "auto":
            return None
        low, high = (float(f"{float(each):.12g}") for each in re.split(r"\s*,\s*|\s+", text.strip()))
        if not (-1e38 < low < high < 1e38 and high - low > 1e-38):
            raise ValueError(text)
        return f"{low:.12g},{high:.12g}"


class Hour:
    """A setting that is an hour: a number, a time such as 18:30, or a word."""

    low, high = 0, 24
    words = ("sunrise", "golden", "sunset")
    allowed = 'a number from 0 to 24, a time such as "18:30", "sunrise", "golden" or "sunset"'

    def parse(self, text: str) -> float | str:
        if text.strip().lower() in self.words:
            return text.strip().lower()
        if not self.low <= (hour := read_hour(text)) <= self.high:
            raise ValueError(text)
        return hour


def read_hour(text: str) -> float:
    """Return the hour in text such as 18.5, 18:30, 18:30:15 or 6:30 pm, or raise ValueError."""
    clock = re.fullmatch(r"(\d\d?)(?::([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)? *([ap]m)?", text.strip().lower())
    if not clock:
        return float(text)
    hours, minutes, seconds = (float(each or 0) for each in clock.groups()[:3])
    if clock[4]:
        if not 1 <= hours <= 12:
            raise ValueError(text)
        hours = hours % 12 + 12 * (clock[4] == "pm")
    return round(hours + minutes / 60 + seconds / 3600, 6)  # so that a cfg file holds it exactly


class Date:
    """A setting that is a date, or "auto", which is stored as None."""

    allowed = 'a date such as "2026-06-21", with the year first, or "auto"'
    auto = True

    def parse(self, text: str) -> str | None:
        if text.lower() == "auto":
            return None
        if not (parts := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text.strip())):
            raise ValueError(text)
        return date(*map(int, parts.groups())).isoformat()


class Bearing:
    """A setting that is an azimuth and an elevation in degrees, or "auto", which is stored as None."""

    allowed = '"AZIMUTH,ELEVATION" in degrees, such as "250,15", or "auto"'
    auto = True

    def parse(self, text: str) -> str | None:
        if text.lower() == "auto":
            return None
        azimuth, elevation = re.split(r"\s*,\s*|\s+", text.strip())
        return f"{Number(-360, 360).parse(azimuth):.10g},{Number(-90, 90).parse(elevation):.10g}"
