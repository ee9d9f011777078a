"""The text that the `say` command sends."""

from collections.abc import Iterable

from terrain_demo.base.errors import UserError, printable
from terrain_demo.net.limits import MAX_CHAT_LENGTH


def chat_text(words: Iterable[str]) -> str:
    """Join words into one printable line. Raise UserError if it is too long."""
    text = printable(" ".join(words))
    if len(text) > MAX_CHAT_LENGTH:
        raise UserError(f"a line of chat may have {MAX_CHAT_LENGTH} characters, and that has {len(text):,}.")
    return text
