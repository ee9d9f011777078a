"""The credits of downloaded data, in small print at the bottom right of a window, a picture or a film."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from terrain_demo.download.store import Credit
from terrain_demo.hud.canvas import DARK, WHITE, Canvas, Inset
from terrain_demo.hud.font import typeface

_MIN_FONT, _LINES_HIGH, _LINES_WIDE = 9, 72, 70  # pixels, and font sizes in the picture's height and width
_MAX_SHARE = 0.07  # of the picture's height; the brief credits are used where the whole ones need more
_LINE_HEIGHT = 1.25
_BACKING_ALPHA, _TEXT_ALPHA = 125, 235


@dataclass(frozen=True)
class Credits:
    """The credits as an overlay."""

    credits: tuple[Credit, ...]

    def height_on(self, canvas: Canvas) -> int:
        return _label(self.credits, (canvas.width, canvas.height)).height

    def draw_on(self, canvas: Canvas) -> None:
        label = _label(self.credits, (canvas.width, canvas.height))
        canvas.footer = max(canvas.footer, label.height)
        canvas.insets.append(
            Inset(label, (canvas.width - label.width, canvas.height - label.height, *label.size))
        )


@lru_cache(4)
def _label(credits: tuple[Credit, ...], size: tuple[int, int]) -> Image.Image:
    """Return the credits for a picture of this size, as RGBA. Each line has a backing of its own length."""
    width, height = size
    font_size = max(round(min(height / _LINES_HIGH, width / _LINES_WIDE)), _MIN_FONT)
    font, pitch, margin = typeface(font_size, "DejaVuSans"), round(font_size * _LINE_HEIGHT), font_size // 2
    lines = list(_wrapped(" · ".join(each.text for each in credits), font, width - 2 * margin))
    if len(lines) * pitch > _MAX_SHARE * height:
        lines = list(
            _wrapped(" · ".join(dict.fromkeys(each.brief for each in credits)), font, width - 2 * margin)
        )
    lengths = [round(font.getlength(line)) + 2 * margin for line in lines]
    shape = min(max(lengths), width), min(len(lines) * pitch + 1, height)
    backing, text = Image.new("RGBA", shape, (*DARK, 0)), Image.new("RGBA", shape, (*WHITE, 0))
    for row, (line, length) in enumerate(zip(lines, lengths, strict=True)):
        left, top = shape[0] - length, row * pitch
        backing.paste((*DARK, _BACKING_ALPHA), (left, top, shape[0], top + pitch + 1))
        ImageDraw.Draw(text).text((left + margin, top), line, (*WHITE, _TEXT_ALPHA), font)
    return Image.alpha_composite(backing, text)


def _wrapped(text: str, font: ImageFont.FreeTypeFont, width: int) -> Iterator[str]:
    line = ""
    for word in text.replace("© ", "©\N{NO-BREAK SPACE}").split(" "):
        if line and font.getlength(f"{line} {word}") > width:
            yield line
            line = ""
        line = f"{line} {word}".lstrip()
    yield line
