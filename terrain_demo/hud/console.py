"""The drop-down console, and the crosshair."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap

from terrain_demo.hud.canvas import DARK, GREY, RED, WHITE, YELLOW, Canvas, composed

PROMPT = "] "


@dataclass
class ConsoleView:
    """The console's log and input line, drawn over the top of the picture."""

    log: Sequence[tuple[str, bool]]  # each line, and whether it is an error
    before: str = ""  # the input before the cursor
    after: str = ""  # the input after it
    drop: float = 0.0  # from 0 when it is closed to 1 when it is fully open
    scroll: int = 0  # rows back from the newest; drawing clamps it to the length of the log

    def draw_on(self, canvas: Canvas) -> None:
        line, margin = canvas.line, canvas.advance
        bottom, columns = round(canvas.height * 0.55 * self.drop), max(canvas.width // margin - 2, 8)
        canvas.box(0, 0, canvas.width, bottom, DARK, 0.9)
        canvas.box(0, bottom, canvas.width, 2, YELLOW, 0.8)

        # A long input line scrolls sideways to keep the cursor in view.
        y, cursor = bottom - line - line // 3, len(composed(PROMPT + self.before))
        first = max(cursor - columns + 1, 0)
        canvas.text(margin, y, composed(PROMPT + self.before + self.after)[first : first + columns], YELLOW)
        canvas.box(margin * (1 + cursor - first), y, 2, line, WHITE)

        # The log is wrapped from its newest line backwards, and only as far as it is shown.
        visible_rows, rows = max(y // line, 1), list[tuple[str, bool]]()
        for text, is_error in reversed(self.log):
            if len(rows) >= self.scroll + visible_rows:
                break
            parts = wrap(text, columns, break_on_hyphens=False) if len(text) > columns else [text]
            rows += [(part, is_error) for part in reversed(parts)]
        self.scroll = max(min(self.scroll, len(rows) - visible_rows), 0)
        for index, (text, is_error) in enumerate(rows[self.scroll : self.scroll + visible_rows], start=1):
            if self.scroll and index == 1:
                canvas.text(margin, y - line, "↓   " * (columns // 4), GREY)
            else:
                canvas.text(
                    margin,
                    y - index * line,
                    text,
                    RED if is_error else GREY if text.startswith(PROMPT) else WHITE,
                )


class Crosshair:
    """Four white ticks with dark edges round the middle of the picture."""

    def draw_on(self, canvas: Canvas) -> None:
        x, y, arm = canvas.width // 2, canvas.height // 2, canvas.line // 3
        arms = [
            (x - 2 * arm, y - 1, arm, 2),
            (x + arm, y - 1, arm, 2),
            (x - 1, y - 2 * arm, 2, arm),
            (x - 1, y + arm, 2, arm),
        ]
        for left, top, width, height in arms:
            canvas.box(left - 1, top - 1, width + 2, height + 2, DARK, 0.45)
        canvas.boxes(arms, WHITE)
