"""Cfg files and --exec: lines of `KEY value`.

`;` separates statements and `//` starts a comment. A line that starts with `;` is a comment too, as
in the classic files. Double quotes hold a string as it stands: a backslash is only a backslash.
"""

import re
from pathlib import Path

from terrain_demo.errors import UserError
from terrain_demo.settings import DECLARED, Settings, canonical
from terrain_demo.text_file import read_text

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
    """The words of each statement on a line."""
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


def run_script(text: str, settings: Settings, source: str, folder: Path = Path()) -> None:
    for number, line in enumerate(text.split("\n"), start=1):
        done = 0
        try:
            for words in statements(line):
                _assign(words, settings, folder)
                done += 1
        except UserError as error:
            hint = " After a value, a comment starts with // and not with ;." if done else ""
            raise UserError(f"{source}, line {number}: {error}{hint}") from None


def run_cfg(file: Path, settings: Settings) -> None:
    run_script(read_text(file), settings, str(file), file.parent)


def _assign(words: list[str], settings: Settings, folder: Path) -> None:
    name, *values = words
    key = canonical(name)
    if len(values) != 1:
        allowed = DECLARED[key].metadata["kind"].allowed
        raise UserError(f"{name.upper()} needs one value, and has {len(values)}. It takes {allowed}.")
    settings.set(name, values[0], folder)
