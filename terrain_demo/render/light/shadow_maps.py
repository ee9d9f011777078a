"""The GPU's half of a scene's shadows: the clipmap's levels, and the cascades, which are drawn here."""

from collections.abc import Callable, Iterator

import moderngl

from terrain_demo.assets.flora import LEAF_ALPHA
from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.lod.mesh import fixed_place
from terrain_demo.lod.mesh_pool import MeshPool
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.buffers import PoolBuffers
from terrain_demo.render.gl.device import UNITS, Device, set_uniforms
from terrain_demo.render.gl.textures import Textures
from terrain_demo.shadows.cascades import DEPTH, MARGIN, Cascade
from terrain_demo.shadows.caster import Shadows
from terrain_demo.shadows.clipmap import MAX_LEVELS, Level
from terrain_demo.shadows.sweep import SIDE

# Across a texture that gives a shadow its shape, and across a layer of leaves.
_CUT_OUT_TEXELS, _SPRAY_TEXELS = 320, 100


def cut_outs(materials: list[Material]) -> dict[Texture, int]:
    """Return the textures that shape these materials' shadows, and the level to load of each."""
    shaping = (each.colour for each in materials if each.colour and (each.has_alpha or each.is_foliage))
    return {
        texture: texture.level_for(_CUT_OUT_TEXELS if len(texture.images) == 1 else _SPRAY_TEXELS)
        for texture in shaping
    }


class ShadowMaps:
    """Uploads or draws what has changed since the last frame, which is usually nothing."""

    def __init__(
        self, device: Device, buffers: Callable[[MeshPool], PoolBuffers], texels: int, squares: int
    ) -> None:
        """The cascades are `squares` squares of `texels` a side, in a row."""
        self._device, self._buffers, self._texels, context = device, buffers, texels, device.context
        self._land = device.own(context.texture_array((SIDE, SIDE, MAX_LEVELS), 4, dtype="f4"))
        self._land.write(bytes(16 * SIDE**2), (0, 0, 0, SIDE, SIDE, 1))  # read until the first levels arrive
        self._levels: dict[int, Level] = {}
        self._drawn: list[Cascade | None] = [None] * squares
        # Its own copies, so that a shadow never depends on what the texture cache has loaded.
        self._cut_outs = Textures(device, anisotropy=1)
        self._map = None
        if squares:
            self._map = device.own(context.depth_texture((texels * squares, texels)))
            # In OpenGL 3.3 a framebuffer with no colour needs glReadBuffer(GL_NONE), which moderngl omits.
            unused = device.own(context.renderbuffer(self._map.size, components=1))
            self._framebuffer = device.own(context.framebuffer(unused, self._map))
            self._framebuffer.color_mask = False, False, False, False

    def build(self, materials: list[Material]) -> Iterator[None]:
        """Load what these materials cast their shadows with, one a step."""
        for texture, level in cut_outs(materials if self._map else []).items():
            self._cut_outs.upload(texture, level, texture.load(level))
            yield
        for material in materials if self._map else []:
            if material.is_foliage or material.shader == "prop":
                self._program(material)
                yield

    def update(self, shadows: Shadows) -> None:
        """Bring the maps up to date, and bind them."""
        if shadows.clipmap.levels is not self._levels:
            for number, level in shadows.clipmap.levels.items():
                if self._levels.get(number) is not level:
                    self._land.write(level.texels, (0, 0, number, SIDE, SIDE, 1))
            self._levels = shadows.clipmap.levels
        self._land.use(UNITS["land_shadows"])
        for number, (old, new) in enumerate(zip(self._drawn, shadows.cascades, strict=True)):
            if old is not new and (old is None or old.batches or new.batches):
                self._draw(number, new)
            self._drawn[number] = new
        if self._map:
            self._map.use(UNITS["shadow_map"])

    def _program(self, material: Material) -> moderngl.Program:
        is_impostor = material.shader == "plant"
        return self._device.program(
            "caster",
            "caster",
            IMPOSTOR=is_impostor,
            MODEL=material.is_foliage and not is_impostor,
            ALPHA=material.is_foliage or material.has_alpha,
        )

    def _draw(self, number: int, cascade: Cascade) -> None:
        context, (x, y, z) = self._device.context, cascade.centre
        self._framebuffer.viewport = square = (number * self._texels, 0, self._texels, self._texels)
        self._framebuffer.use()
        self._framebuffer.clear(viewport=square)
        context.enable_only(moderngl.DEPTH_TEST)
        context.enable_direct(raw.DEPTH_CLAMP)
        placed: set[moderngl.Program] = set()
        for batch in cascade.batches:
            material, buffers = batch.material, self._buffers(batch.pool)
            if (program := self._program(material)) not in placed:
                placed.add(program)
                set_uniforms(
                    program,
                    eye_place=fixed_place(x, y),
                    eye_height=z,
                    to_light=tuple(cascade.axes.T.ravel()),
                    scale=(1 / (MARGIN * cascade.radius), 1 / (MARGIN * cascade.radius), 1 / DEPTH),
                )
            if material.has_alpha or material.is_foliage:
                set_uniforms(
                    program,
                    min_alpha=material.appearance.solid_alpha if material.appearance else LEAF_ALPHA,
                )
                if material.colour:
                    self._cut_outs.use(material.colour, "base_texture", 0)
                else:
                    self._cut_outs.use_neutral("colour", "base_texture")
            buffers.update()
            buffers.restore()
            buffers.draw(program, batch, batch.start, batch.stop)
        context.disable_direct(raw.DEPTH_CLAMP)
