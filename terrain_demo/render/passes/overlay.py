"""Drawing a canvas: all its text and boxes from one atlas of glyphs, in one call."""

import moderngl
import numpy as np
from PIL import Image, ImageDraw

from terrain_demo.base.geometry import Ints
from terrain_demo.hud.canvas import BOX, CODE_POINT, SOLID, Canvas, Inset
from terrain_demo.hud.font import ATLAS_SIDE, typeface
from terrain_demo.render.gl.device import UNITS, Device, set_uniforms
from terrain_demo.render.passes.graphics import GraphicsPass

_REPLACEMENT = 0xFFFD  # also stands for the few code points above it


class Atlas:
    """A texture of glyphs, each drawn when it is first needed. When it is full, it starts again.

    A cell holds a glyph's ink, cropped to its bounding box. That box may overhang the glyph's place in a
    line of text, as an underscore's does.
    """

    def __init__(self, device: Device, font_size: int) -> None:
        self.font_size, self._face = font_size, typeface(font_size)
        self.cell_size = width, height = round(1.25 * font_size), round(1.5 * font_size)
        self.texture = device.own(device.context.texture((ATLAS_SIDE * width, ATLAS_SIDE * height), 1))
        self._cells = np.full(_REPLACEMENT + 1, -1)
        self.ink_boxes = np.zeros((ATLAS_SIDE**2, 4), np.float32)  # each cell's left, top, width and height
        self._used = 0

    def cells(self, codes: Ints) -> Ints:
        """Return the cell of each code point, shape (n,), after adding those that are missing."""
        codes = np.minimum(codes, _REPLACEMENT)
        if len(missing := codes[self._cells[codes] < 0]):
            if self._used + len(set(missing.tolist())) > ATLAS_SIDE**2:
                self._cells[:], self._used, missing = -1, 0, codes
            for code in np.unique(missing)[: ATLAS_SIDE**2].tolist():
                self._add(code)
        return self._cells[codes]

    def _add(self, code: int) -> None:
        margin, (width, height) = self.font_size, self.cell_size
        glyph = Image.new("L", (3 * margin, 4 * margin), 255 * (code == SOLID))
        if not chr(code).isspace():  # Pillow's text layout fails on a lone paragraph separator
            ImageDraw.Draw(glyph).text(
                (margin, margin + 0.06 * self.font_size), chr(code), fill=255, font=self._face
            )
        left, top, right, bottom = glyph.getbbox() or (0, 0, 0, 0)
        ink = glyph.crop((left, top, left + width, top + height))
        row, column = divmod(self._used, ATLAS_SIDE)
        self.texture.write(ink.tobytes(), (column * width, row * height, width, height))
        self.ink_boxes[self._used] = (
            left - margin,
            top - margin,
            min(right - left, width),
            min(bottom - top, height),
        )
        self._cells[code], self._used = self._used, self._used + 1


class OverlayPass:
    """Draws a canvas over whatever framebuffer is in use."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._quads, self._graphics = device.stream(), GraphicsPass(device)
        self._atlas: Atlas | None = None
        self._sent: Canvas | None = None
        self._count = 0  # of its quads
        self._insets: list[tuple[Image.Image, moderngl.Texture]] = []  # in the order of the canvas

    def draw(self, canvas: Canvas) -> None:
        device, size = self._device, (canvas.width, canvas.height)
        device.context.enable_only(moderngl.BLEND)
        device.context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        for index, inset in enumerate(canvas.insets):
            self._use_inset(index, inset)
            program = device.program("inset", "inset")
            set_uniforms(program, screen_size=size, box=inset.box)
            device.draw(program, 6)
        if canvas.graphics:
            self._graphics.draw(canvas)
            device.context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        if not (self._sent and canvas.has_same_quads(self._sent)):
            self._sent, self._count = canvas, self._send(canvas)
        if self._atlas and self._count:
            self._atlas.texture.use(UNITS["glyphs"])
            program = device.program("text", "text")
            set_uniforms(program, screen_size=size, cell_size=self._atlas.cell_size)
            layout = (self._quads, "4f f f 4f/i", "box", "glyph", "probe", "colour")
            device.draw(program, 6, (layout,), instances=self._count)

    def _send(self, canvas: Canvas) -> int:
        """Upload a canvas's quads, and any glyphs that are new. Return the number of quads."""
        if not len(quads := canvas.quads()):
            return 0
        if self._atlas is None or self._atlas.font_size != canvas.font_size:
            self._device.free(*[self._atlas.texture] if self._atlas else [])
            self._atlas = Atlas(self._device, canvas.font_size)
        boxes, codes = quads[:, BOX], quads[:, CODE_POINT].astype(np.int64)
        cells, is_glyph = self._atlas.cells(codes), codes != SOLID
        ink = self._atlas.ink_boxes[cells[is_glyph]]
        boxes[is_glyph] = np.hstack([boxes[is_glyph, :2] + ink[:, :2], ink[:, 2:]])
        quads[:, CODE_POINT] = cells
        self._device.send(self._quads, quads)
        return len(quads)

    def _use_inset(self, index: int, inset: Inset) -> None:
        device, picture, held = self._device, inset.picture, self._insets[index : index + 1]
        if not held or held[0][0] is not picture:
            device.free(*(texture for _, texture in held))
            texture = device.own(device.context.texture(picture.size, 4, picture.convert("RGBA").tobytes()))
            texture.repeat_x = texture.repeat_y = False
            self._insets[index : index + 1] = [(picture, texture)]
        self._insets[index][1].use(UNITS["glyphs"])
