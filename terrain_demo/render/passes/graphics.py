"""Draws a canvas's type, plates and sprites, in order. All that lies between two sprites is one call."""

from itertools import groupby

import moderngl
import numpy as np
from PIL.Image import Image

from terrain_demo.hud.canvas import Canvas
from terrain_demo.hud.distance_field import FIELD_REACH, resolution_for
from terrain_demo.hud.graphics import Lettering, Plate, Sprite
from terrain_demo.render.gl.device import UNITS, Device, set_uniforms
from terrain_demo.render.passes.word_atlas import WordAtlas

_WORD, _PLATE, _SPRITE = range(3)  # as in graphic.frag.glsl
_LAYOUT = "4f 4f 4f 3f f f/i", "box", "source", "colour", "edge", "kind", "probe"
_MAX_SPRITES = 16  # that stay on the GPU while unused

Quad = tuple[float, ...]


class GraphicsPass:
    """Draws over whatever framebuffer is in use. It makes nothing until there is something to draw."""

    def __init__(self, device: Device) -> None:
        self._device, self._quads = device, device.stream()
        self._atlas: WordAtlas | None = None
        self._sprites: dict[int, tuple[Image, moderngl.Texture]] = {}  # by id, the last used last

    def draw(self, canvas: Canvas) -> None:
        device = self._device
        atlas = self._atlas = self._atlas or WordAtlas(device)
        lines = [
            (each.line, resolution_for(each.style.size))
            for each in canvas.graphics
            if type(each) is Lettering
        ]
        atlas.hold(
            ((word, resolution) for line, resolution in lines for word, _ in line.words), canvas.is_live
        )
        device.context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        program = device.program("graphic", "graphic")
        set_uniforms(program, screen_size=(canvas.width, canvas.height))
        pictures = set()
        for picture, run in groupby(canvas.graphics, lambda each: type(each) is Sprite and id(each.picture)):
            quads, texture = list[Quad](), atlas.texture
            for each in run:
                if isinstance(each, Lettering):
                    quads += _word_quads(each, atlas)
                elif isinstance(each, Plate):
                    quads.append(_plate_quad(each))
                else:
                    texture = self._texture(each.picture)
                    quads.append(_sprite_quad(each))
                    pictures.add(picture)
            if quads:
                texture.use(UNITS["glyphs"])
                buffer = device.send(self._quads, np.array(quads, np.float32))
                device.draw(program, 6, ((buffer, *_LAYOUT),), instances=len(quads))
        for key in list(self._sprites)[: -_MAX_SPRITES - len(pictures)]:
            device.free(self._sprites.pop(key)[1])

    def _texture(self, picture: Image) -> moderngl.Texture:
        if not (held := self._sprites.pop(id(picture), None)):
            premultiplied = picture.convert("RGBA").convert("RGBa").tobytes()
            texture = self._device.own(self._device.context.texture(picture.size, 4, premultiplied))
            texture.repeat_x = texture.repeat_y = False
            held = picture, texture
        self._sprites[id(picture)] = held
        return held[1]


def _word_quads(lettering: Lettering, atlas: WordAtlas) -> list[Quad]:
    """Return the edges of all the words, and then their ink, so that no edge covers a neighbour."""
    line, x, y, style, opacity, probe = lettering
    size, resolution, boxes = style.size, resolution_for(style.size), []
    for word, start in line.words:
        if place := atlas.places.get((word, resolution)):
            left, top, width, height = place[:4]
            boxes.append((x + (start + left) * size, y + top * size, width * size, height * size, *place[4:]))
    layers = [(*style.colour, opacity, size, 0.0, 0.0, _WORD, probe)]
    if style.outline or style.halo:
        outline = min(style.outline, 0.8 * FIELD_REACH)
        edge = size, outline * size, min(style.halo, FIELD_REACH - outline) * size
        # The edge fades sooner than the ink, or type would turn grey as it faded.
        layers.insert(0, (*style.edge_colour, style.edge_opacity * opacity**1.5, *edge, _WORD, probe))
    return [box + layer for layer in layers for box in boxes]


def _plate_quad(plate: Plate) -> Quad:
    (left, top, width, height), margin = plate.box, 1 + plate.softness / 2
    box = left - margin, top - margin, width + 2 * margin, height + 2 * margin
    from_middle = -box[2] / 2, -box[3] / 2, *box[2:]
    edge = min(plate.radius, width / 2, height / 2), margin, plate.softness
    return *box, *from_middle, *plate.colour, plate.opacity, *edge, _PLATE, plate.probe


def _sprite_quad(sprite: Sprite) -> Quad:
    (x, y, width, height), (left, top, right, bottom) = sprite.box, sprite.crop
    box = x + left * width, y + top * height, (right - left) * width, (bottom - top) * height
    source = left, top, right - left, bottom - top
    return *box, *source, 255, 255, 255, sprite.opacity, 0, 0, 0, _SPRITE, sprite.probe
