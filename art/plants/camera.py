"""Orthographic pictures of a tree's mesh, one atlas cell each."""

from pathlib import Path
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from art.plants.canvas import shrink
from art.plants.vectors import Array
from terrain_demo.base.geometry import Records
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.render.shader_source import shader_source

CELL = 192
SPAN = 1.1  # plant heights across a cell
_SUPERSAMPLING = 4


class Picture(NamedTuple):
    """Colour, in linear light, and the normal are premultiplied by the coverage."""

    colour: Array
    coverage: Array
    normal: Array
    foliage: Array  # the part of the coverage that is not wood


class Camera:
    """It shares foliage.glsl with the demo, so that an impostor has the colours of its mesh."""

    def __init__(self, layers: list[Image.Image]) -> None:
        self._context = context = offscreen_context()
        pixels = np.stack([np.asarray(each.convert("RGBA"))[::-1] for each in layers])
        self._texture = context.texture_array((*layers[0].size, len(layers)), 4, pixels.tobytes())
        self._texture.build_mipmaps(max_level=2)
        self._texture.use(0)
        shared = shader_source("foliage.glsl", ())
        vertex, fragment = (Path(__file__).with_name(f"camera.{each}.glsl") for each in ("vert", "frag"))
        self._program = context.program(shared + vertex.read_text(), shared + fragment.read_text())
        size = (CELL * _SUPERSAMPLING,) * 2
        outputs = [context.renderbuffer(size, dtype="f4") for _ in range(2)]
        self._framebuffer = context.framebuffer(outputs, context.depth_renderbuffer(size))

    def shoot(self, vertices: Records, indices: NDArray[np.int64], elevation: float) -> Picture:
        context, framebuffer = self._context, self._framebuffer
        sine, cosine = np.sin(np.radians(elevation)), np.cos(np.radians(elevation))
        self._program["view"] = tuple(np.array([[1, 0, 0], [0, sine, cosine], [0, -cosine, sine]]).T.ravel())
        self._program["span"] = SPAN
        buffers = context.buffer(vertices.tobytes()), context.buffer(indices.astype(np.uint32).tobytes())
        array = context.vertex_array(
            self._program, [(buffers[0], "4f2 4f2 4f1 4f1", *(vertices.dtype.names or ()))], buffers[1]
        )
        framebuffer.use()
        framebuffer.clear()
        context.enable_only(moderngl.DEPTH_TEST)
        array.render()
        for made in (array, *buffers):
            made.release()
        colour, normal = self._read(0), self._read(1)
        return Picture(colour[..., :3], colour[..., 3:], normal[..., :3], normal[..., 3:])

    def _read(self, attachment: int) -> Array:
        pixels = np.frombuffer(
            self._framebuffer.read(components=4, attachment=attachment, dtype="f4"), np.float32
        )
        return shrink(pixels.astype(float).reshape(*self._framebuffer.size, 4)[::-1], _SUPERSAMPLING)
