"""The failures that a user can mend, and the wording of messages."""

import difflib
import sys
from collections.abc import Iterable


class UserError(Exception):
    """Shown as one message, with exit status 2. It names the file, the line and the mend."""


def say(message: object) -> None:
    """Progress, warnings and errors go to stderr, so that stdout holds only results."""
    lines = "\n".join(map(printable, str(message).split("\n")))  # it may quote a stranger's file
    print(f"terrain-demo: {lines}", file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Others' text cannot move a terminal's cursor, or turn the line round."""
    return "".join(
        each if each.isprintable() else " " if each.isspace() else "\N{REPLACEMENT CHARACTER}"
        for each in text
    )


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing when none is near."""
    by_folded = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(word[:100].casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {by_folded[nearest[0]]}?" if nearest else ""


def counted(number: int, thing: str) -> str:
    """As in "1 edit" and "2,000 edits"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
