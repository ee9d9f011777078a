"""A context, with the shader programs and other GL objects that one renderer has made in it."""

from collections.abc import Callable
from copy import copy
from typing import Any, Protocol, TypeVar

import moderngl
import numpy as np
from numpy.typing import NDArray

from terrain_demo.render.gl.raw import UNSIGNED_INT, RawGL

_POINTER = np.dtype(np.intp).itemsize

# Every sampler has one texture unit, in all programs.
_SAMPLERS = [
    *("pages", "base_texture", "normal_map", "specular_map", "shadow_map", "scene_colour", "clouds"),
    *("shape", "page_cover", "shade", "layer_colours", "layer_normals", "layer_speculars", "variation"),
    *("page_heights", "height_colours"),
    *("page_shares", "roughness_map", "occlusion_map", "emissive_map"),
    *("transmittance", "multiple_scattering", "daylight", "sky_view", "land_shadows"),
    *("billows", "cloud_view", "scene_nearness", "bloom"),
    *("world_depth", "depth_mask", "tile_heights", "ribbon_points", "glyphs", "scratch"),
]
UNITS = {name: unit for unit, name in enumerate(_SAMPLERS)}
BLOCKS = {"Frame": 0, "PageTable": 1, "Daylight": 2}  # and every uniform block one binding


class Releasable(Protocol):
    """Any GL object."""

    def release(self) -> None: ...


Content = tuple[tuple[Any, ...], ...]  # the vertex buffer, if any: it, its format, and its attributes' names
Switches = frozenset[str]  # the names that a shader is compiled with
Made = TypeVar("Made", bound=Releasable)


class Device:
    """Makes draw calls, compiles programs once, and owns GL objects so that none leaks."""

    def __init__(self, context: moderngl.Context, source: Callable[[str, tuple[str, ...]], str]) -> None:
        """`source(name, switches)` gives a shader's text."""
        self.context, self._source = context, source
        self.raw = RawGL(context)
        # moderngl binds here what it makes or writes. Its own choice is one of ours where a GPU has 16 units.
        context.default_texture_unit = UNITS["scratch"]
        self.draw_calls = 0
        self._owned: dict[int, Releasable] = {}
        self._root, self._in_scope = self, set[int]()
        self._programs: dict[tuple[str, ...], moderngl.Program] = {}
        self._variants: dict[tuple[str, str, Switches], moderngl.Program] = {}
        self._arrays: dict[tuple[object, ...], moderngl.VertexArray] = {}

    def own(self, made: Made) -> Made:
        """Take charge of a new object. moderngl frees nothing by itself."""
        self._owned[id(made)] = made
        self._in_scope.add(id(made))
        return made

    def scope(self) -> "Device":
        """Return a view of this device whose `close` frees only what was made through it."""
        scope = copy(self)
        scope._in_scope = set()
        return scope

    def stream(self) -> moderngl.Buffer:
        """Return a buffer for `send`."""
        return self.own(self.context.buffer(reserve=64, dynamic=True))

    def send(self, buffer: moderngl.Buffer, rows: NDArray[Any]) -> moderngl.Buffer:
        """Write rows into new storage, so as not to wait for draws that read the old."""
        buffer.orphan(rows.nbytes)
        buffer.write(np.ascontiguousarray(rows))
        return buffer

    @property
    def object_count(self) -> int:
        return len(self._owned) + len(self._arrays)

    @property
    def program_count(self) -> int:
        return len(self._programs)

    def free(self, *objects: Releasable) -> None:
        # moderngl rebinds the last framebuffer used whenever it makes one, so that must outlive these.
        if any(isinstance(each, moderngl.Framebuffer) for each in objects):
            self.context.extra = self.context.extra or self.context.simple_framebuffer((1, 1))
            self.context.extra.use()
        freed = set(map(id, objects))
        for key in [key for key in self._arrays if freed.intersection(map(id, key))]:
            self._arrays.pop(key).release()
        for each in objects:
            self._in_scope.discard(id(each))
            self._owned.pop(id(each)).release()

    def close(self) -> None:
        self.free(*[self._owned[each] for each in self._in_scope])

    def program(self, vertex: str, fragment: str, **switches: bool) -> moderngl.Program:
        """Return the program of NAME.vert.glsl and NAME.frag.glsl, with the switches that are on."""
        defined = [name for name, is_on in switches.items() if is_on]
        key = (vertex, fragment, *defined)
        if key not in self._programs:
            program = self.context.program(
                self._source(f"{vertex}.vert.glsl", key[2:]), self._source(f"{fragment}.frag.glsl", key[2:])
            )
            set_uniforms(program, **UNITS)
            for name, binding in BLOCKS.items():
                if isinstance(block := program.get(name, None), moderngl.UniformBlock):
                    block.binding = binding
            self._programs[key] = self._root.own(program)
        return self._programs[key]

    def variant(self, vertex: str, fragment: str, switches: Switches) -> moderngl.Program:
        """Return a program as `program` does, given a set of switches."""
        if (key := (vertex, fragment, switches)) not in self._variants:
            self._variants[key] = self.program(vertex, fragment, **dict.fromkeys(sorted(switches), True))
        return self._variants[key]

    def draw(
        self,
        program: moderngl.Program,
        count: int,
        content: Content = (),
        instances: int = 1,
        mode: int = moderngl.TRIANGLES,
    ) -> None:
        self.vertex_array(program, content, None).render(mode, vertices=count, instances=instances)
        self.draw_calls += 1

    def draw_ranges(
        self, array: moderngl.VertexArray, addresses: tuple[int, int, int], start: int, stop: int
    ) -> None:
        """Draw some ranges, given the addresses of int32 counts, intp offsets and int32 base vertices."""
        gl, (counts, offsets, bases) = self.raw, addresses
        gl.use_program(array.program.glo)
        gl.bind_vertex_array(array.glo)
        gl.multi_draw(
            moderngl.TRIANGLES,
            counts + 4 * start,
            UNSIGNED_INT,
            offsets + _POINTER * start,
            stop - start,
            bases + 4 * start,
        )
        self.draw_calls += 1

    def vertex_array(
        self, program: moderngl.Program, content: Content, indices: moderngl.Buffer | None
    ) -> moderngl.VertexArray:
        key = program, content[0][0] if content else None, indices
        if key not in self._arrays:
            array = self.context.vertex_array(program, list(content), index_buffer=indices, skip_errors=True)
            self._arrays[key] = array
        return self._arrays[key]


def set_uniforms(program: moderngl.Program, **values: Any) -> None:
    """Set uniforms by name, unless they are unchanged or the compiler dropped them from this variant."""
    for name, value in values.items():
        uniform = program.get(name, None)
        if isinstance(uniform, moderngl.Uniform) and uniform.extra != value:
            uniform.value = uniform.extra = value
