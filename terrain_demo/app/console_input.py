"""Editing, completing and submitting a line while the console is open."""

from collections.abc import Callable

from pyglet.window import key

from terrain_demo.console.completion import complete
from terrain_demo.console.interpreter import Console, Line
from terrain_demo.console.line_editor import MAX_LINE_LENGTH, LineEditor, without_password
from terrain_demo.hud.canvas import Overlay
from terrain_demo.hud.console import PROMPT, ConsoleView

_SLIDE_SECONDS, _PAGE_ROWS, _MAX_COMPLETIONS = 0.12, 8, 200


class ConsoleInput:
    """The open console's keyboard handling and its view. `clipboard` returns the text to paste."""

    def __init__(self, console: Console, clipboard: Callable[[], str]) -> None:
        self._console, self._clipboard = console, clipboard
        self._editor, self._view = LineEditor(), ConsoleView(console.log)
        self.is_open = False
        console.log.append(("`help` explains the console. Tab completes, and Escape closes it.", False))

    def overlays(self, seconds: float) -> list[Overlay]:
        """Slide the console in or out by `seconds`, and return its view while any of it shows."""
        view, step = self._view, seconds / _SLIDE_SECONDS
        view.drop = min(max(view.drop + (step if self.is_open else -step), 0), 1)
        view.before, view.after = self._editor.before, self._editor.after
        return [view] if view.drop else []

    def type(self, text: str) -> None:
        self._editor.type(text)

    def replace_line(self, text: str) -> None:
        self._editor.before, self._editor.after = text, ""

    def scroll(self, rows: int) -> None:
        """Scroll back by some rows, or forward if the number is negative."""
        self._view.scroll = max(self._view.scroll + rows, 0)

    def press(self, symbol: int, modifiers: int) -> None:
        """Handle Enter, Tab and the editing shortcuts, given pyglet's key symbol and modifier bits."""
        editor = self._editor
        if symbol in (key.ENTER, key.NUM_ENTER):
            text, self._view.scroll = editor.enter(), 0
            self._console.log.append((PROMPT + without_password(text), False))
            # A command may begin with a slash, as in Quake III. Two slashes begin a comment.
            self._console.submit(Line(text.lstrip("/\\") if text[:2] != "//" else text))
        elif symbol == key.TAB:
            editor.before, completions = complete(editor.before, self._console)
            if completions:
                self._console.log.extend(
                    [(PROMPT + editor.text, False), ("  ".join(completions[:_MAX_COMPLETIONS]), False)]
                )
        elif symbol == key.INSERT and modifiers & key.MOD_SHIFT:
            editor.paste(self._clipboard())
        elif symbol == key.BACKSPACE and modifiers & key.MOD_OPTION:
            editor.erase(editor.word(-1))
        elif modifiers & key.MOD_COMMAND and symbol in (key.LEFT, key.RIGHT):
            editor.move(MAX_LINE_LENGTH if symbol == key.RIGHT else -MAX_LINE_LENGTH)
        elif modifiers & key.MOD_COMMAND and symbol == key.BACKSPACE:
            editor.erase(-MAX_LINE_LENGTH)
        elif modifiers & (key.MOD_CTRL | key.MOD_COMMAND) and not modifiers & key.MOD_ALT:
            # Windows reports AltGr as Ctrl+Alt, which types a character and is no shortcut.
            shortcuts: dict[int, Callable[[], None]] = {
                key.V: lambda: editor.paste(self._clipboard()),
                key.A: lambda: editor.move(-MAX_LINE_LENGTH),
                key.E: lambda: editor.move(MAX_LINE_LENGTH),
                key.U: lambda: editor.erase(-MAX_LINE_LENGTH),
                key.K: lambda: editor.erase(MAX_LINE_LENGTH),
                key.W: lambda: editor.erase(editor.word(-1)),
                key.BACKSPACE: lambda: editor.erase(editor.word(-1)),
            }
            shortcuts.get(symbol, lambda: None)()

    def motion(self, motion: int) -> None:
        """Handle one of pyglet's text motions. Unlike key presses, these repeat while a key is held."""
        editor = self._editor
        action, steps = {
            key.MOTION_LEFT: (editor.move, -1),
            key.MOTION_RIGHT: (editor.move, 1),
            key.MOTION_PREVIOUS_WORD: (editor.move, editor.word(-1)),
            key.MOTION_NEXT_WORD: (editor.move, editor.word(1)),
            key.MOTION_BEGINNING_OF_LINE: (editor.move, -MAX_LINE_LENGTH),
            key.MOTION_END_OF_LINE: (editor.move, MAX_LINE_LENGTH),
            key.MOTION_BEGINNING_OF_FILE: (editor.move, -MAX_LINE_LENGTH),  # Home and End on macOS
            key.MOTION_END_OF_FILE: (editor.move, MAX_LINE_LENGTH),
            key.MOTION_BACKSPACE: (editor.erase, -1),
            key.MOTION_DELETE: (editor.erase, 1),
            key.MOTION_UP: (editor.recall, -1),
            key.MOTION_DOWN: (editor.recall, 1),
            key.MOTION_PREVIOUS_PAGE: (self.scroll, _PAGE_ROWS),
            key.MOTION_NEXT_PAGE: (self.scroll, -_PAGE_ROWS),
        }.get(motion, (editor.move, 0))
        action(steps)
