"""What `say` sends."""

from collections.abc import Iterable

from terrain_demo.errors import UserError, printable
from terrain_demo.net.limits import LONGEST_CHAT


def chat_text(words: Iterable[str]) -> str:
    text = printable(" ".join(words))
    if len(text) > LONGEST_CHAT:
        raise UserError(f"a line of chat may have {LONGEST_CHAT} characters, and that has {len(text):,}.")
    return text
