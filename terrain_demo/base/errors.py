"""The error that a user can fix, and helpers for wording messages."""

import difflib
import sys
from collections.abc import Iterable


class UserError(Exception):
    """Bad input, shown as one message with exit status 2. It names the file, the line and the fix."""


def say(message: object) -> None:
    """Print progress, a warning or an error on stderr, so that stdout holds only results."""
    lines = "\n".join(map(printable, str(message).split("\n")))  # it may quote a stranger's file
    print(f"terrain-demo: {lines}", file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Replace control characters, so that untrusted text cannot move the cursor or reverse a line."""
    return "".join(
        each if each.isprintable() else " " if each.isspace() else "\N{REPLACEMENT CHARACTER}"
        for each in text
    )


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the closest known words, or "" if none is close."""
    by_folded = {name.casefold(): name for name in known}
    word = word[:100].casefold()
    nearest = [name for name in by_folded if word in name.split("_")][:3]  # "time" is not a slip for "title"
    nearest = nearest or difflib.get_close_matches(word, by_folded, n=1, cutoff=0.5)
    return f" Did you mean {' or '.join(by_folded[name] for name in nearest)}?" if nearest else ""


def counted(number: int, thing: str) -> str:
    """Return a number with its noun, as in "1 edit" and "2,000 edits"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
