"""Panels of text, drawn from one glyph atlas in one call."""

from functools import lru_cache

import moderngl
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from terrain_demo.geometry import Floats
from terrain_demo.gl.device import UNITS, Device, set_uniforms
from terrain_demo.scene.overlay import Panel

_FIRST, _SOLID = 32, 127  # the atlas holds printable ASCII, then one filled cell for backings
_BACKING = (0.02, 0.03, 0.05, 0.72)


class Font:
    def __init__(self, size: int) -> None:
        face = ImageFont.load_default(size)
        self.size, self.line = size, round(size * 1.35)
        self.atlas = Image.new("L", (self.line * (_SOLID - _FIRST + 1), self.line))
        pen = ImageDraw.Draw(self.atlas)
        characters = [chr(code) for code in range(_FIRST, _SOLID)]
        for index, character in enumerate(characters):
            pen.text((index * self.line + 1, size * 0.05), character, fill=255, font=face)
        pen.rectangle((self.atlas.width - self.line, 0, *self.atlas.size), fill=255)
        self._advances = np.array([face.getlength(character) for character in characters])
        self.run = lru_cache(256)(self._run)

    def _run(self, text: str) -> tuple[Floats, float]:
        """Rows of (x, glyph), and the whole width."""
        glyphs = np.frombuffer(text.encode("ascii", "replace"), np.uint8).clip(_FIRST, _SOLID - 1) - _FIRST
        ends = self._advances[glyphs].cumsum()
        return np.column_stack([np.rint(ends - self._advances[glyphs]), glyphs]), float(ends.max(initial=0))


class TextPass:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._quads = device.own(device.context.buffer(reserve=64, dynamic=True))
        self._fonts: dict[int, tuple[Font, moderngl.Texture]] = {}

    def draw(self, panels: list[Panel], size: tuple[int, int]) -> None:
        device, context = self._device, self._device.context
        font, atlas = self._font(min(max(round(size[1] / 45), 11), 64))
        quads = np.concatenate([_layout(panel, font, size) for panel in panels], dtype=np.float32)
        self._quads.orphan(quads.nbytes)
        self._quads.write(quads)
        program = device.program("text", "text")
        set_uniforms(program, screen_size=size, cell_size=font.line)
        atlas.use(UNITS["glyphs"])
        context.enable_only(moderngl.BLEND)
        device.draw(program, 6, ((self._quads, "4f f 4f/i", "box", "glyph", "colour"),), instances=len(quads))

    def _font(self, size: int) -> tuple[Font, moderngl.Texture]:
        if size not in self._fonts:
            font = Font(size)
            atlas = self._device.context.texture(font.atlas.size, 1, font.atlas.tobytes())
            self._fonts[size] = font, self._device.own(atlas)
        return self._fonts[size]


def _layout(panel: Panel, font: Font, size: tuple[int, int]) -> Floats:
    """A row for each quad: left, top, width, height, glyph, and four of colour."""
    gap = font.line // 2
    lines = [[font.run(part) for part in text.partition("\t")[::2]] for text, _ in panel.lines]
    widest = max(left[1] + (2 * gap + right[1] if right[1] else 0) for left, right in lines)
    width, height = round(max(widest, panel.least_width * font.line)), font.line * len(lines)
    x = size[0] - width - 2 * gap if "right" in panel.place else 2 * gap
    y = size[1] - height - 2 * gap if "bottom" in panel.place else 2 * gap

    runs, styles = [], []
    for index, ((left, right), (_, colour)) in enumerate(zip(lines, panel.lines, strict=True)):
        for glyphs, start in ((left[0], x), (right[0], x + width - round(right[1]))):
            runs.append(glyphs)
            styles.append((start, y + index * font.line, font.line, font.line, 0, *np.divide(colour, 255), 1))
    quads = np.repeat(styles, [len(run) for run in runs], axis=0)
    quads[:, [0, 4]] += np.concatenate(runs)
    backing = (x - gap, y - gap, width + 2 * gap, height + 2 * gap, _SOLID - _FIRST, *_BACKING)
    return np.vstack([backing, quads])
