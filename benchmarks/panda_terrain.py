"""Panda3D's ShaderTerrainMesh, set up to draw our heights from our views as fast as it can.

Panda chooses, culls and draws the chunks. It takes a power-of-two, 16-bit heightfield, so heights are
rounded to 1/65535 of their range, and the last cell to the north and east repeats the sample before it.
Cells are split from north-west to south-east.

It needs EGL but no display. Give it a process of its own: Panda assumes that its context stays current.
"""

import ctypes
from pathlib import Path

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats32, View

SHADERS = Path(__file__).parent / "shaders"
NEAR = 1.0
SKY = (0.55, 0.7, 0.9, 1.0)
SUN = (-0.6, -0.48, 0.64)  # unit vector towards it
AMBIENT = 0.25
SMALLEST_CHUNK = 8  # Panda's own limit
GL_PRIMITIVES_GENERATED = 0x8C87
GL_QUERY_RESULT = 0x8866

CONFIG = """
gl-version 3 3
sync-video false
textures-power-2 none
# The LOD test multiplies the GL-side view matrix by a z-up lens: wrong unless the GL side is z-up too.
gl-coordinate-system default
# One view a frame keeps the chunk table, which is uploaded every frame, to one row.
stm-max-views 1
# Without ShowBase nothing runs the collector, so states are freed as they are dropped.
garbage-collect-states false
"""

Levels = NDArray[np.uint16]


class PandaTerrain:
    """Heights are metres, 2^n + 1 samples square, first row north. Call `configure` before drawing."""

    def __init__(self, heights: Floats32, cell: float, size: tuple[int, int]) -> None:
        ground = heights[:0:-1, :-1].astype(np.float64)  # Panda's first row is south
        self._cell = cell
        self._floor = float(ground.min())
        self._relief = float(np.ptp(ground)) or 1.0
        self._levels = np.rint((ground - self._floor) / self._relief * 65535).astype(np.uint16)

        p3d.load_prc_file_data("", CONFIG)
        self._engine = p3d.GraphicsEngine.get_global_ptr()
        self._host = _open_context(self._engine)
        self._gl = ctypes.CDLL("libGL.so.1")  # Panda has no call for glFinish or a primitive query
        self.renderer: str = self._host.get_gsg().get_driver_renderer()

        self._scene = p3d.NodePath("scene")
        self._scene.set_attrib(p3d.CullFaceAttrib.make(p3d.CullFaceAttrib.M_cull_clockwise))
        self._scene.set_shader_input("extent", p3d.Vec3(cell, cell, self._relief))
        self._scene.set_shader_input("light_map", _light_map(ground, cell))
        self._lens = p3d.PerspectiveLens()
        self._camera = self._scene.attach_new_node(p3d.Camera("camera", self._lens))
        self._terrain = p3d.NodePath()
        self._shaders = {name: load_shader("terrain", name) for name in ("unlit", "lit", "depth")}
        self._lit = False

        self._colour_buffer = self._open_buffer(size, floats=False)
        self._depth_buffer = self._open_buffer(size, floats=True)

    def configure(self, chunk_size: int, triangle_width: float, lit: bool) -> None:
        """Chunks are `chunk_size` quads across, and split while a quad is over `triangle_width` pixels."""
        samples = len(self._levels)
        if not SMALLEST_CHUNK <= chunk_size <= samples // 4 or chunk_size.bit_count() != 1:
            raise ValueError(f"chunk size must be a power of two from {SMALLEST_CHUNK} to {samples // 4}")
        if self._terrain.is_empty() or self._terrain.node().chunk_size != chunk_size:
            self._terrain.remove_node()
            self._terrain = self._scene.attach_new_node(_build_mesh(self._levels, chunk_size))
            self._terrain.set_scale(samples * self._cell, samples * self._cell, self._relief)
            self._terrain.set_z(self._floor)
        self._terrain.node().target_triangle_width = triangle_width
        self._lit = lit

    def draw(self, view: View) -> None:
        """One whole frame, finished but not read back."""
        self._render(view, self._colour_buffer, "lit" if self._lit else "unlit")

    def depth(self, view: View) -> Floats32:
        """Metres along the view axis, top row first, inf for sky."""
        self._render(view, self._depth_buffer, "depth")
        depth = self._read(self._depth_buffer, np.float32, "R")[..., 0]
        return np.where(depth > 0, depth, np.float32(np.inf))

    def picture(self, view: View) -> NDArray[np.uint8]:
        """RGB, top row first."""
        self.draw(view)
        return self._read(self._colour_buffer, np.uint8, "RGB")

    def triangles(self, view: View) -> int:
        """Triangles sent for this view, skirts included, as the GL counts them."""
        query, count = ctypes.c_uint(), ctypes.c_uint()
        self._gl.glGenQueries(1, ctypes.byref(query))
        self._gl.glBeginQuery(GL_PRIMITIVES_GENERATED, query)
        self.draw(view)
        self._gl.glEndQuery(GL_PRIMITIVES_GENERATED)
        self._gl.glGetQueryObjectuiv(query, GL_QUERY_RESULT, ctypes.byref(count))
        self._gl.glDeleteQueries(1, ctypes.byref(query))
        return count.value

    def _open_buffer(self, size: tuple[int, int], floats: bool) -> p3d.GraphicsOutput:
        properties = p3d.FrameBufferProperties()
        properties.set_rgb_color(True)
        properties.set_float_color(floats)
        properties.set_rgba_bits(*((32, 0, 0, 0) if floats else (8, 8, 8, 8)))
        properties.set_depth_bits(24)
        host = self._host
        window, flags = p3d.WindowProperties(size=size), p3d.GraphicsPipe.BF_refuse_window
        buffer = self._engine.make_output(
            host.get_pipe(), "frame", 0, properties, window, flags, host.get_gsg(), host
        )
        if buffer is None:
            raise RuntimeError(f"Panda3D could not make a framebuffer with {properties}")
        buffer.add_render_texture(p3d.Texture("frame"), p3d.GraphicsOutput.RTM_bind_or_copy)
        buffer.set_clear_color_active(True)
        buffer.set_clear_color((0, 0, 0, 0) if floats else SKY)
        buffer.set_clear_depth_active(True)
        buffer.make_display_region().set_camera(self._camera)
        buffer.set_active(False)
        return buffer

    def _render(self, view: View, buffer: p3d.GraphicsOutput, shader: str) -> None:
        if self._terrain.is_empty():
            raise RuntimeError("call configure() before drawing")
        if view.size != tuple(buffer.get_size()):
            raise ValueError(f"the view is {view.size} pixels, the framebuffer {tuple(buffer.get_size())}")
        self._aim(view)
        self._terrain.set_shader(self._shaders[shader])
        buffer.set_active(True)
        self._engine.render_frame()
        buffer.set_active(False)
        self._gl.glFinish()

    def _aim(self, view: View) -> None:
        # Panda culls and chooses chunks with its camera; the shader projects relative to the eye.
        right, up, forward = view.axes
        self._camera.set_mat(p3d.Mat4(*right, 0, *forward, 0, *up, 0, *view.eye, 1))
        self._lens.set_fov(*np.degrees(2 * np.arctan(view.half_extent)))
        self._lens.set_near_far(NEAR, view.far)
        sample = np.rint(view.eye[:2] / self._cell)
        self._scene.set_shader_inputs(
            clip_matrix=p3d.Mat4(*view.clip_matrix(NEAR)),
            eye_sample=p3d.Vec2(*sample),
            eye_offset=p3d.Vec3(*(view.eye - [*sample * self._cell, self._floor])),
        )

    def _read(self, buffer: p3d.GraphicsOutput, dtype: type[np.generic], channels: str) -> NDArray:
        texture = buffer.get_texture()
        self._engine.extract_texture_data(texture, buffer.get_gsg())
        pixels = np.frombuffer(texture.get_ram_image_as(channels), dtype)
        texture.clear_ram_image()  # or the next frame would upload it again
        return pixels.reshape(texture.get_y_size(), texture.get_x_size(), -1)[::-1].copy()


def _open_context(engine: p3d.GraphicsEngine) -> p3d.GraphicsOutput:
    """A tiny buffer that owns the GL context and is never drawn into."""
    pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe("p3headlessgl")
    properties = p3d.FrameBufferProperties()
    properties.set_rgb_color(True)
    window, flags = p3d.WindowProperties(size=(16, 16)), p3d.GraphicsPipe.BF_refuse_window
    host = pipe and engine.make_output(pipe, "host", 0, properties, window, flags)
    if not host:
        raise RuntimeError("Panda3D could not open an OpenGL 3.3 context through EGL")
    host.set_active(False)
    return host


def load_shader(mesh: str, name: str) -> p3d.Shader:
    vertex = (SHADERS / f"panda_{mesh}.vert.glsl").read_text()
    return p3d.Shader.make(p3d.Shader.SL_GLSL, vertex, (SHADERS / f"panda_{name}.frag.glsl").read_text())


def _build_mesh(levels: Levels, chunk_size: int) -> p3d.ShaderTerrainMesh:
    samples = len(levels)
    # Room for every chunk at full resolution: Panda drops those that do not fit.
    p3d.ConfigVariableInt("stm-max-chunk-count").set_value((samples // chunk_size) ** 2)
    heightfield = p3d.Texture("heightfield")
    heightfield.setup_2d_texture(samples, samples, p3d.Texture.T_unsigned_short, p3d.Texture.F_r16)
    heightfield.set_ram_image(_with_chunk_extremes(levels, chunk_size).tobytes())
    mesh = p3d.ShaderTerrainMesh()
    mesh.heightfield = heightfield
    mesh.chunk_size = chunk_size
    if not mesh.generate():
        raise ValueError(f"Panda3D refused a heightfield of {samples} samples square")
    heightfield.set_ram_image(levels.tobytes())  # the bounds are taken; draw the true heights
    return mesh


def _with_chunk_extremes(levels: Levels, chunk_size: int) -> Levels:
    """A heightfield from which Panda works out the right bounds.

    Panda's bounds miss a chunk's north and east edges, which could cull a chunk that is in view.
    Each chunk's true extremes go into two inner samples, since its corners steer the LOD.
    """
    padded = np.pad(levels, (0, 1), mode="edge")
    chunks = np.lib.stride_tricks.sliding_window_view(padded, (chunk_size + 1, chunk_size + 1))
    chunks = chunks[::chunk_size, ::chunk_size]
    marked = levels.copy()
    marked[1::chunk_size, 1::chunk_size] = chunks.min(axis=(2, 3))
    marked[1::chunk_size, 2::chunk_size] = chunks.max(axis=(2, 3))
    return marked


def _light_map(ground: NDArray[np.float64], cell: float) -> p3d.Texture:
    """Lambert light at each sample: one 8-bit channel is the cheapest thing to fetch."""
    north, east = np.gradient(ground, cell)
    lambert = (SUN[2] - east * SUN[0] - north * SUN[1]) / np.sqrt(1 + east**2 + north**2)
    light = AMBIENT + (1 - AMBIENT) * lambert.clip(0, 1)
    texture = p3d.Texture("light")
    texture.setup_2d_texture(len(light), len(light), p3d.Texture.T_unsigned_byte, p3d.Texture.F_red)
    texture.set_ram_image(np.rint(light * 255).astype(np.uint8).tobytes())
    texture.set_minfilter(p3d.SamplerState.FT_linear_mipmap_linear)
    texture.set_magfilter(p3d.SamplerState.FT_linear)
    texture.set_wrap_u(p3d.SamplerState.WM_clamp)
    texture.set_wrap_v(p3d.SamplerState.WM_clamp)
    return texture
