"""Drawing a canvas: all its text and boxes from one atlas of glyphs, in one call."""

import moderngl
import numpy as np
from PIL import Image, ImageDraw

from terrain_demo.geometry import Ints
from terrain_demo.gl.device import UNITS, Device, set_uniforms
from terrain_demo.overlay.canvas import SOLID, Canvas, Inset
from terrain_demo.overlay.font import typeface

_SIDE = 40  # cells along the atlas, as in text.vert.glsl
_REPLACEMENT = 0xFFFD  # also stands for the few code points above it


class Atlas:
    """Each glyph is drawn into it when first needed. When it is full, it starts again."""

    def __init__(self, device: Device, canvas: Canvas) -> None:
        self.font_size, self._cell = canvas.font_size, (canvas.advance, canvas.line)
        self._face = typeface(canvas.font_size)
        self.texture = device.own(device.context.texture((_SIDE * canvas.advance, _SIDE * canvas.line), 1))
        self._cells = np.full(_REPLACEMENT + 1, -1)
        self._used = 0

    def cells(self, codes: Ints) -> Ints:
        codes = np.minimum(codes, _REPLACEMENT)
        if len(missing := codes[self._cells[codes] < 0]):
            if self._used + len(set(missing.tolist())) > _SIDE**2:
                self._cells[:], self._used, missing = -1, 0, codes
            for code in np.unique(missing)[: _SIDE**2].tolist():
                self._add(code)
        return self._cells[codes]

    def _add(self, code: int) -> None:
        glyph = Image.new("L", self._cell, 255 * (code == SOLID))
        ImageDraw.Draw(glyph).text((0, 0.06 * self.font_size), chr(code), fill=255, font=self._face)
        row, column = divmod(self._used, _SIDE)
        self.texture.write(glyph.tobytes(), (column * glyph.width, row * glyph.height, *glyph.size))
        self._cells[code], self._used = self._used, self._used + 1


class OverlayPass:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._quads = device.stream()
        self._atlas: Atlas | None = None
        self._inset: tuple[Image.Image, moderngl.Texture] | None = None

    def draw(self, canvas: Canvas) -> None:
        device, size = self._device, (canvas.width, canvas.height)
        device.context.enable_only(moderngl.BLEND)
        for inset in canvas.insets:
            self._use_inset(inset)
            program = device.program("inset", "inset")
            set_uniforms(program, screen_size=size, box=inset.box)
            device.draw(program, 6)
        if not len(quads := canvas.quads()):
            return
        if self._atlas is None or self._atlas.font_size != canvas.font_size:
            device.free(*[self._atlas.texture] if self._atlas else [])
            self._atlas = Atlas(device, canvas)
        quads[:, 4] = self._atlas.cells(quads[:, 4].astype(np.int64))
        self._atlas.texture.use(UNITS["glyphs"])
        program = device.program("text", "text")
        set_uniforms(program, screen_size=size, cell_size=(canvas.advance, canvas.line))
        layout = (device.send(self._quads, quads), "4f f f 4f/i", "box", "glyph", "probe", "colour")
        device.draw(program, 6, (layout,), instances=len(quads))

    def _use_inset(self, inset: Inset) -> None:
        device, picture = self._device, inset.picture
        if self._inset is None or self._inset[0] is not picture:
            device.free(*self._inset[1:] if self._inset else [])
            self._inset = picture, device.own(device.context.texture(picture.size, 3, picture.tobytes()))
            self._inset[1].repeat_x = self._inset[1].repeat_y = False
        self._inset[1].use(UNITS["glyphs"])
