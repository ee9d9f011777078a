"""Draws a canvas's type, plates and sprites, in order. All that lies between two sprites is one call."""

from array import array
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import moderngl
import numpy as np
from PIL.Image import Image

from terrain_demo.hud.canvas import Canvas
from terrain_demo.hud.distance_field import FIELD_REACH, resolution_for
from terrain_demo.hud.font_choice import is_bold
from terrain_demo.hud.graphics import Colour, Lettering, Plate, Sprite, TypeStyle
from terrain_demo.hud.typesetting import Line
from terrain_demo.render.gl.device import UNITS, Device, set_uniforms
from terrain_demo.render.passes.word_atlas import WordAtlas

_INK, _EDGE, _PLATE, _SPRITE = range(4)  # as in graphic.vert.glsl and graphic.frag.glsl
# A quad's shape is measured from its graphic's origin, so it is worked out once, however that moves or fades.
_LAYOUT = "4f 4f 4f 3f f 2f f f/i", "box", "source", "colour", "edge", "kind", "origin", "opacity", "probe"
_SHAPE_FLOATS = 16
_FALSE_BOLD = 0.014  # ems added round the ink of a font that has no bold of its own
_MAX_SPRITES = 16  # that stay on the GPU while unused
_MAX_LINES = 512  # whose shapes are kept


class GraphicsPass:
    """Draws over whatever framebuffer is in use. It makes nothing until there is something to draw."""

    def __init__(self, device: Device) -> None:
        self._device, self._quads = device, device.stream()
        self._atlas: WordAtlas | None = None
        # By the line's id and its style. The line is held so that its id stays its own.
        self._lines: dict[tuple[int, TypeStyle], tuple[Line, bytes]] = {}
        self._sprites: dict[int, tuple[Image, moderngl.Texture]] = {}  # by id, the last used last

    def draw(self, canvas: Canvas) -> None:
        device = self._device
        atlas = self._atlas = self._atlas or WordAtlas(device)
        lines = self._line_shapes(canvas, atlas)
        device.context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        program = device.program("graphic", "graphic")
        set_uniforms(program, screen_size=(canvas.width, canvas.height))
        pictures = set()
        for picture, run in groupby(canvas.graphics, lambda each: type(each) is Sprite and id(each.picture)):
            shapes, placings, texture = list[bytes](), list[float](), atlas.texture
            for each in run:
                if isinstance(each, Lettering):
                    shape, origin = next(lines), (each.x, each.y)
                elif isinstance(each, Plate):
                    shape = _plate_shape(each.box[2:], each.colour, each.radius, each.softness)
                    origin = each.box[:2]
                else:
                    shape, origin, texture = _sprite_shape(each), each.box[:2], self._texture(each.picture)
                    pictures.add(picture)
                shapes.append(shape)
                placings += *origin, each.opacity, each.probe
            if any(shapes):
                counts = [len(each) // (4 * _SHAPE_FLOATS) for each in shapes]
                quads = np.frombuffer(b"".join(shapes), np.float32).reshape(-1, _SHAPE_FLOATS)
                placed = np.array(placings, np.float32).reshape(-1, 4).repeat(counts, axis=0)
                texture.use(UNITS["glyphs"])
                buffer = device.send(self._quads, np.concatenate([quads, placed], axis=1))
                device.draw(program, 6, ((buffer, *_LAYOUT),), instances=len(quads))
        for key in list(self._sprites)[: -_MAX_SPRITES - len(pictures)]:
            device.free(self._sprites.pop(key)[1])

    def _line_shapes(self, canvas: Canvas, atlas: WordAtlas) -> Iterator[bytes]:
        """Return the quads of each line of type in turn, after giving its words places in the atlas."""
        lines = [(each.line, each.style) for each in canvas.graphics if type(each) is Lettering]
        kept = [self._lines.get((id(line), style)) for line, style in lines]
        shapes = []
        if not all(kept):
            words = ((word, resolution_for(style.size)) for line, style in lines for word, _ in line.words)
            if atlas.hold(words, canvas.is_live) or len(self._lines) > _MAX_LINES:
                self._lines, kept = {}, [None] * len(lines)
        for (line, style), held in zip(lines, kept, strict=True):
            if not held:
                shape, is_whole = _line_shape(line, style, atlas)
                held = line, shape
                if is_whole:
                    self._lines[id(line), style] = held
            shapes.append(held[1])
        return iter(shapes)

    def _texture(self, picture: Image) -> moderngl.Texture:
        if not (held := self._sprites.pop(id(picture), None)):
            premultiplied = picture.convert("RGBA").convert("RGBa").tobytes()
            texture = self._device.own(self._device.context.texture(picture.size, 4, premultiplied))
            texture.repeat_x = texture.repeat_y = False
            held = picture, texture
        self._sprites[id(picture)] = held
        return held[1]


def _line_shape(line: Line, style: TypeStyle, atlas: WordAtlas) -> tuple[bytes, bool]:
    """Return a line's quads, and whether every word has one. All edges come first, so none covers any ink."""
    size, resolution, edges, inks = style.size, resolution_for(style.size), [], []
    for word, start in line.words:
        if place := atlas.places.get((word, resolution)):
            left, top, width, height = place[:4]
            box = (start + left) * size, top * size, width * size, height * size, *place[4:]
            weight = _FALSE_BOLD if style.is_bold and not is_bold(word.font) else 0.0
            outline = min(weight + style.outline, 0.8 * FIELD_REACH)
            edge = size, outline * size, min(style.halo, FIELD_REACH - outline) * size
            edges.append((*box, *style.edge_colour, style.edge_opacity, *edge, _EDGE))
            inks.append((*box, *style.colour, 1.0, size, weight * size, 0.0, _INK))
    quads = edges + inks if style.outline or style.halo else inks
    return np.array(quads, np.float32).tobytes(), len(inks) == len(line.words)


@lru_cache(256)
def _plate_shape(size: tuple[float, float], colour: Colour, radius: float, softness: float) -> bytes:
    margin = 1 + softness / 2
    width, height = size[0] + 2 * margin, size[1] + 2 * margin
    boxes = -margin, -margin, width, height, -width / 2, -height / 2, width, height
    return array("f", (*boxes, *colour, 1, min(radius, min(size) / 2), margin, softness, _PLATE)).tobytes()


def _sprite_shape(sprite: Sprite) -> bytes:
    (width, height), (left, top, right, bottom) = sprite.box[2:], sprite.crop
    box = left * width, top * height, (right - left) * width, (bottom - top) * height
    return array(
        "f", (*box, left, top, right - left, bottom - top, 255, 255, 255, 1, 0, 0, 0, _SPRITE)
    ).tobytes()
