"""Reading the YAML files that people write, field by field, so that every error names its line.

A value is converted only when it is asked for, to the type that the caller expects. So `1e3` is a number,
`no` can be a name, and aliases that would expand exponentially cost nothing.
"""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml
from yaml._yaml import CParser
from yaml.composer import Composer
from yaml.resolver import Resolver

from terrain_demo.base.errors import UserError, suggestion
from terrain_demo.base.text_file import read_text

_NEWEST_VERSION = 1
_MAX_TEXT_LENGTH = 2000  # characters in one value, since messages quote it
_BOOLEANS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_TOO_DEEP = "is nested too deeply. Look for brackets that are never closed."
_BACKSLASHES = "In double quotes a backslash is an escape: write / instead, or use single quotes."


class _Loader(Composer, CParser, Resolver):
    """libyaml's fast parser with PyYAML's composer, since libyaml's overflows the stack on deep nesting."""

    def __init__(self, text: str) -> None:
        CParser.__init__(self, text)
        Composer.__init__(self)
        Resolver.__init__(self)


@dataclass(frozen=True)
class Value:
    """A node of a YAML file, with the name by which messages call it.

    Each method converts the node to one type, or raises a UserError with the file and the line.
    """

    file: Path
    node: yaml.Node
    name: str

    @property
    def line(self) -> int:
        return int(self.node.start_mark.line) + 1

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    def error(self, complaint: str) -> UserError:
        """Return an error whose message starts with this value's file and line."""
        return UserError(f"{self.file}, line {self.line}: {complaint}")

    def _expected(self, what: str) -> UserError:
        found = f", not {self.node.value!r:.60}" if isinstance(self.node, yaml.ScalarNode) else ""
        return self.error(f"{self.name} must be {what}{found}.")

    def text(self) -> str:
        """Return a scalar as it was written. It must not be empty."""
        if not isinstance(self.node, yaml.ScalarNode) or not self.node.value:
            raise self._expected("a word or a name")
        if len(self.node.value) > _MAX_TEXT_LENGTH:
            raise self._expected(f"no longer than {_MAX_TEXT_LENGTH:,} characters")
        if _CONTROL.search(self.node.value.rstrip("\n")):
            raise self.error(f"{self.name} holds a control character. {_BACKSLASHES}")
        return str(self.node.value)

    def choice(self, options: Collection[str]) -> str:
        """Return one of `options`, which are in lower case. The file may use any case."""
        word = self.text().lower()
        if word not in options:
            hint = f"{suggestion(word, options)} It takes {', '.join(options)}."
            raise self.error(f"{self.name} cannot be {word!r:.60}.{hint}")
        return word

    def flag(self) -> bool:
        """Return a boolean, written as true/false, yes/no, on/off or 1/0."""
        if not isinstance(self.node, yaml.ScalarNode) or self.node.value.lower() not in _BOOLEANS:
            raise self._expected("true or false")
        return _BOOLEANS[self.node.value.lower()]

    def _as_number(self) -> float:
        try:
            return float(self.node.value)
        except (TypeError, ValueError):
            return math.nan

    def number(self, low: float, high: float) -> float:
        """Return a number from `low` to `high`, inclusive."""
        number = self._as_number()
        if not low <= number <= high:
            raise self._expected(f"a number from {low:.10g} to {high:.10g}")
        return number

    def whole_number(self, low: int, high: int) -> int:
        """Return an integer from `low` to `high`, inclusive. It may be written as 3.0 or 1e3."""
        number = self._as_number()
        if not (low <= number <= high and number.is_integer()):
            raise self._expected(f"a whole number from {low} to {high}")
        return int(number)

    def numbers(self, count: int, low: float, high: float) -> tuple[float, ...]:
        """Return a list of exactly `count` numbers, each from `low` to `high`."""
        if not self.is_list or len(self.node.value) != count:
            raise self._expected(f"{count} numbers in square brackets, with commas between")
        return tuple(each.number(low, high) for each in self.items(count))

    def items(self, max_count: int) -> list["Value"]:
        """Return the entries of a list. A blank value is an empty list."""
        if self._is_blank():
            return []
        if not self.is_list:
            raise self._expected("a list")
        if len(self.node.value) > max_count:
            raise self.error(f"{self.name} has {len(self.node.value)} entries; the limit is {max_count}.")
        return [Value(self.file, node, f"an entry of {self.name}") for node in self.node.value]

    def entries(self) -> dict[str, "Value"]:
        """Return a mapping that may have any keys. They are converted to lower case."""
        if not isinstance(self.node, yaml.MappingNode):
            raise self._expected("a set of `name: value` pairs")
        found: dict[str, Value] = {}
        for name_node, node in self.node.value:
            label = Value(self.file, name_node, "a name")
            name = label.text().lower()
            if name in found:
                raise label.error(f"{name} is given twice.")
            found[name] = Value(self.file, node, name)
        return found

    def fields(self, required: Collection[str], optional: Collection[str] = ()) -> dict[str, "Value"]:
        """Return a mapping that has all the `required` keys, and no others but the `optional` ones."""
        found, known = self.entries(), [*required, *optional]
        for (name, _), (name_node, _) in zip(found.items(), self.node.value, strict=True):
            if name not in known:
                hint = " Put a space after each colon." if ":" in name else suggestion(name, known)
                raise Value(self.file, name_node, name).error(
                    f"{name!r:.60} is not known here.{hint} Allowed: {', '.join(known)}."
                )
        for name in required:
            if name not in found:
                raise self.error(f"{self.name} needs `{name}`.")
        return found

    def _is_blank(self) -> bool:
        return self.node.tag.endswith(":null")


def read_document(file: Path) -> Value:
    """Parse a YAML file whose top level is a mapping, and refuse a `version` that is too new."""
    text = read_text(file).replace("\N{NO-BREAK SPACE}", " ")
    try:
        node = _Loader(text).get_single_node()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):
            raise UserError(f"{file}: {_TOO_DEEP}") from None
        mark = error.problem_mark or error.context_mark
        line = f", line {mark.line + 1}" if mark else ""
        opened = error.context_mark
        context = f" ({error.context} from line {opened.line + 1})" if opened else ""
        advice = " Indent with spaces, not tabs." if mark and _is_tabbed(text, mark.line) else ""
        advice += f" {_BACKSLASHES}" if re.search("escape|hex", str(error.problem)) else ""
        cause = f"{error.problem!s:.200}"
        raise UserError(f"{file}{line}: this is not valid YAML: {cause}{context}.{advice}") from error
    except yaml.reader.ReaderError as error:
        number = text.encode()[: error.position].count(b"\n") + 1
        raise UserError(
            f"{file}, line {number}: has a character that is not text. Save it as UTF-8."
        ) from error
    except RecursionError:
        raise UserError(f"{file}: {_TOO_DEEP}") from None
    if node is None:
        raise UserError(f"{file}: is empty.")
    document = Value(file, node, "the file")
    version = document.entries().get("version")
    if version and version.whole_number(1, 10**6) > _NEWEST_VERSION:
        raise version.error(
            f"this is version {version.text()} of the format, which needs a newer terrain-demo."
        )
    return document


def _is_tabbed(text: str, line: int) -> bool:
    return any(re.match(" *\t", each) for each in text.split("\n")[line : line + 1])
