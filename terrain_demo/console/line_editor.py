"""The line that is being typed, and those typed before it."""

import re

from terrain_demo.console.script import joined, statements
from terrain_demo.errors import UserError

LONGEST_LINE = 4000
_PASSWORD = re.compile(r"""((?:^|;)[\s/]*connect\s+[^\s;]+)\s(?:"[^"]*"|[^;])+""", re.IGNORECASE)


def without_password(line: str) -> str:
    """For the scrollback and the history."""
    return _PASSWORD.sub(r"\1", line)


class LineEditor:
    def __init__(self) -> None:
        self.before = self.after = ""  # the cursor stands between them
        self._history: list[str] = []
        self._recalled, self._draft = 0, ""

    @property
    def text(self) -> str:
        return self.before + self.after

    def type(self, text: str) -> None:
        self.before += "".join(filter(str.isprintable, text))[: max(LONGEST_LINE - len(self.text), 0)]

    def paste(self, text: str) -> None:
        """Several lines become one. Nothing runs until Enter."""
        lines = text[: 10 * LONGEST_LINE].strip("\r\n").replace("\t", " ").splitlines()
        if len(lines) > 1:
            try:
                lines = [joined(words) for line in lines for words in statements(line)]
            except UserError:
                lines = [" ".join(lines)]
        self.type("; ".join(lines).replace("\N{NO-BREAK SPACE}", " "))

    def move(self, steps: int) -> None:
        text, cursor = self.text, max(len(self.before) + steps, 0)
        self.before, self.after = text[:cursor], text[cursor:]

    def erase(self, steps: int) -> None:
        """Forwards, or with a negative number backwards."""
        self.before, self.after = (
            self.before[: max(len(self.before) + min(steps, 0), 0)],
            self.after[max(steps, 0) :],
        )

    def word(self, direction: int) -> int:
        """The steps to the far end of the next word that way."""
        match = re.match(r"\s*\S*", self.after if direction > 0 else self.before[::-1])
        return direction * match.end() if match else 0

    def recall(self, steps: int) -> None:
        if self._recalled == len(self._history):
            self._draft = self.text
        self._recalled = min(max(self._recalled + steps, 0), len(self._history))
        self.before, self.after = [*self._history, self._draft][self._recalled], ""

    def enter(self) -> str:
        text, self.before, self.after = self.text, "", ""
        if text.strip() and [text] != self._history[-1:]:
            self._history.append(without_password(text))
        self._recalled = len(self._history)
        return text
