"""A context, with the shader programs and other GL objects that one renderer has made in it."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import moderngl
import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Ints
from terrain_demo.render.gl.raw import UNSIGNED_INT, RawGL

# Every sampler has one texture unit, in all programs.
_SAMPLERS = [
    *("pages", "base_texture", "normal_map", "specular_map", "shadow_map", "mirror", "clouds", "glyphs"),
    *("shape", "page_cover", "shade", "layer_colours", "layer_normals", "layer_speculars", "variation"),
    *("roughness_map", "occlusion_map", "emissive_map"),
    *("world_depth", "depth_mask", "tile_heights", "scratch"),
]
UNITS = {name: unit for unit, name in enumerate(_SAMPLERS)}


class Releasable(Protocol):
    def release(self) -> None: ...


Content = tuple[tuple[Any, ...], ...]  # for each vertex buffer: it, its format, and its attributes' names
Made = TypeVar("Made", bound=Releasable)


class Device:
    def __init__(self, context: moderngl.Context, source: Callable[[str, tuple[str, ...]], str]) -> None:
        """`source(name, switches)` gives a shader's text."""
        self.context, self._source = context, source
        self.raw = RawGL(context)
        # moderngl binds here what it makes or writes. Its own choice is one of ours where a GPU has 16 units.
        context.default_texture_unit = UNITS["scratch"]
        self.draw_calls = 0
        self._owned: dict[int, Releasable] = {}
        self._programs: dict[tuple[str, ...], moderngl.Program] = {}
        self._arrays: dict[tuple[object, ...], moderngl.VertexArray] = {}

    def own(self, made: Made) -> Made:
        """moderngl frees nothing by itself, so all that is made goes through here."""
        self._owned[id(made)] = made
        return made

    def stream(self) -> moderngl.Buffer:
        """A buffer for `send`."""
        return self.own(self.context.buffer(reserve=64, dynamic=True))

    def send(self, buffer: moderngl.Buffer, rows: NDArray[Any]) -> moderngl.Buffer:
        """Into new storage, so as not to wait for draws that read the old."""
        buffer.orphan(rows.nbytes)
        buffer.write(np.ascontiguousarray(rows))
        return buffer

    @property
    def object_count(self) -> int:
        return len(self._owned) + len(self._arrays)

    def free(self, *objects: Releasable) -> None:
        # moderngl rebinds the last framebuffer used whenever it makes one, so that must outlive these.
        if any(isinstance(each, moderngl.Framebuffer) for each in objects):
            self.context.extra = self.context.extra or self.context.simple_framebuffer((1, 1))
            self.context.extra.use()
        for each in objects:
            for key in [key for key in self._arrays if any(each is part for part in key)]:
                self._arrays.pop(key).release()
            self._owned.pop(id(each)).release()

    def close(self) -> None:
        self.free(*self._owned.values())

    def program(self, vertex: str, fragment: str, **switches: bool) -> moderngl.Program:
        """NAME.vert.glsl and NAME.frag.glsl, compiled once for each set of switches that are on."""
        defined = [name for name, is_on in switches.items() if is_on]
        key = (vertex, fragment, *defined)
        if key not in self._programs:
            program = self.context.program(
                self._source(f"{vertex}.vert.glsl", key[2:]), self._source(f"{fragment}.frag.glsl", key[2:])
            )
            set_uniforms(program, **UNITS)
            self._programs[key] = self.own(program)
        return self._programs[key]

    def draw(
        self,
        program: moderngl.Program,
        count: int,
        content: Content = (),
        instances: int = 1,
        mode: int = moderngl.TRIANGLES,
    ) -> None:
        self._array(program, content, None).render(mode, vertices=count, instances=instances)
        self.draw_calls += 1

    def draw_runs(
        self, program: moderngl.Program, content: Content, indices: moderngl.Buffer, runs: Ints
    ) -> None:
        """Triangles, from runs of indices as a Batch has them."""
        self.raw.use_program(program.glo)
        self.raw.bind_vertex_array(self._array(program, content, indices).glo)
        offsets, (counts, bases) = (4 * runs[0]).astype(np.intp), runs[1:3].astype(np.int32, order="C")
        self.raw.multi_draw(
            moderngl.TRIANGLES,
            counts.ctypes.data,
            UNSIGNED_INT,
            offsets.ctypes.data,
            len(counts),
            bases.ctypes.data,
        )
        self.draw_calls += 1

    def _array(
        self, program: moderngl.Program, content: Content, indices: moderngl.Buffer | None
    ) -> moderngl.VertexArray:
        key = (program, *(buffer for buffer, *_ in content))
        if key not in self._arrays:
            array = self.context.vertex_array(program, list(content), index_buffer=indices, skip_errors=True)
            self._arrays[key] = array
        return self._arrays[key]


def set_uniforms(program: moderngl.Program, **values: Any) -> None:
    """Those that the compiler dropped from this variant are passed over."""
    for name, value in values.items():
        uniform = program.get(name, None)
        if isinstance(uniform, moderngl.Uniform):
            uniform.value = value
