"""Splitting lines into statements and statements into words, and parsing arguments.

`;` separates statements and `//` starts a comment. A line that starts with `;` is a comment too, as in the
classic cfg files. Double quotes hold a literal string, in which a backslash is not an escape.
"""

import math
import re
from collections.abc import Iterable, Sequence

from terrain_demo.base.errors import UserError

# Word processors turn straight quotes into curly ones.
_TOKEN = re.compile(
    r"""//.*
      | (?P<end>;)
      | ["“](?P<quoted>[^"”]*)["”]
      | (?P<unclosed>["“])
      | (?P<word>(?:(?!//)[^\s;"“])+)""",
    re.VERBOSE,
)
_ASSIGNMENT = re.compile(r"^(\w+)=(.*)")


def statements(line: str) -> list[list[str]]:
    """Return the words of each statement on a line. `NAME=value` becomes two words."""
    if line.lstrip().startswith(";"):
        return []
    found: list[list[str]] = [[]]
    for token in _TOKEN.finditer(line):
        words = found[-1]
        if token["unclosed"]:
            raise UserError("a quote is opened and never closed.")
        if token["end"]:
            found.append([])
        elif token["quoted"] is not None:
            words.append(token["quoted"])
        elif word := token["word"]:
            if not words and (assignment := _ASSIGNMENT.match(word)):
                words.extend(filter(None, assignment.groups()))
            elif len(words) == 1 and word.startswith("="):
                words.extend(filter(None, [word[1:]]))
            else:
                words.append(word)
    return [words for words in found if words]


def quoted(word: str) -> str:
    """Put a word in quotes if it needs them to be read back as one word."""
    return word if re.fullmatch(r"(?:(?!//)[^\s;=])+", word) else f'"{word}"'


def joined(words: Iterable[str]) -> str:
    """Return a statement that parses back into these words."""
    return " ".join(map(quoted, words))


def number(word: str, name: str) -> float:
    """Parse a finite number. `name` is the argument's name, for the error message."""
    try:
        value = float(word.removesuffix(",").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise UserError(f"{name} must be a number, not {word!r:.60}.")
    return value


def count(word: str, name: str) -> int:
    """Parse a whole number from 1 to 1,000,000. `name` is the argument's name, for the error message."""
    value = number(word, name)
    if not (1 <= value <= 1_000_000 and value.is_integer()):
        raise UserError(f"{name} must be a whole number from 1 to 1,000,000, not {word!r:.60}.")
    return int(value)


def name_and_overwrite(words: Sequence[str]) -> tuple[str, bool]:
    """Read a command's `[FILE] [overwrite]`. Return the name, which may be empty, and the choice."""
    overwrite = bool(words) and words[-1].lower() == "overwrite"
    name, *extra = words[: len(words) - overwrite] or [""]
    if extra:
        raise UserError(
            f"after the file's name only `overwrite` may follow, not {extra[0]!r:.60}. "
            "Put a name with spaces in double quotes."
        )
    return name, overwrite
