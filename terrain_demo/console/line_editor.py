"""The console's input line and its history."""

import re

from terrain_demo.base.errors import UserError
from terrain_demo.console.script import joined, statements

MAX_LINE_LENGTH = 4000
_PASSWORD = re.compile(r"""((?:^|;)[\s/]*connect\s+[^\s;]+)\s(?:"[^"]*"|[^;])+""", re.IGNORECASE)


def without_password(line: str) -> str:
    """Remove the password from any `connect` command, for the scrollback and the history."""
    return _PASSWORD.sub(r"\1", line)


class LineEditor:
    """A line being typed, kept as the text before the cursor and the text after it."""

    def __init__(self) -> None:
        self.before = self.after = ""
        self._history: list[str] = []
        self._recalled, self._draft = 0, ""

    @property
    def text(self) -> str:
        return self.before + self.after

    def type(self, text: str) -> None:
        """Insert the printable characters of `text` at the cursor, up to the limit on a line."""
        self.before += "".join(filter(str.isprintable, text))[: max(MAX_LINE_LENGTH - len(self.text), 0)]

    def paste(self, text: str) -> None:
        """Insert text, joining several lines with semicolons so that nothing runs until Enter."""
        lines = text[: 10 * MAX_LINE_LENGTH].strip("\r\n").replace("\t", " ").splitlines()
        if len(lines) > 1:
            try:
                lines = [joined(words) for line in lines for words in statements(line)]
            except UserError:
                lines = [" ".join(lines)]
        self.type("; ".join(lines).replace("\N{NO-BREAK SPACE}", " "))

    def move(self, steps: int) -> None:
        """Move the cursor right by some characters, or left if the number is negative."""
        text, cursor = self.text, max(len(self.before) + steps, 0)
        self.before, self.after = text[:cursor], text[cursor:]

    def erase(self, steps: int) -> None:
        """Erase some characters after the cursor, or before it if the number is negative."""
        self.before = self.before[: max(len(self.before) + min(steps, 0), 0)]
        self.after = self.after[max(steps, 0) :]

    def word(self, direction: int) -> int:
        """Return the signed number of characters to the far end of the next word. `direction` is 1 or -1."""
        match = re.match(r"\s*\S*", self.after if direction > 0 else self.before[::-1])
        return direction * match.end() if match else 0

    def recall(self, steps: int) -> None:
        """Step through the history. A negative number goes to older lines."""
        if self._recalled == len(self._history):
            self._draft = self.text
        self._recalled = min(max(self._recalled + steps, 0), len(self._history))
        self.before, self.after = [*self._history, self._draft][self._recalled], ""

    def enter(self) -> str:
        """Return the line, add it to the history, and start an empty one."""
        text, self.before, self.after = self.text, "", ""
        if text.strip() and [text] != self._history[-1:]:
            self._history.append(without_password(text))
        self._recalled = len(self._history)
        return text
