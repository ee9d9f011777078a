"""The atmosphere, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique".

Two tables are made once. From them come the Daylight uniform block and the view of the sky, whenever the sun,
the weather or the eye's height changes. Nothing is read back to the CPU.
"""

from collections.abc import Iterator

import moderngl

from terrain_demo.render.gl.device import BLOCKS, Device, set_uniforms
from terrain_demo.render.gl.target import Buffer2D
from terrain_demo.render.light.sky_block import DAYLIGHT, Planet

_SIZES = {"transmittance": (128, 48), "multiple_scattering": (128, 12), "daylight": (len(DAYLIGHT), 1)}
_SKY_VIEW_SIZE = (48, 96)


class Atmosphere:
    """Holds the tables, each under the name of its sampler and of the shader that fills it."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._tables = {name: Buffer2D(device, name, "f4").fit(size) for name, size in _SIZES.items()}
        self._tables["sky_view"] = Buffer2D(device, "sky_view", "f4").fit(_SKY_VIEW_SIZE)
        self._block = device.own(device.context.buffer(reserve=16 * len(DAYLIGHT), dynamic=True))
        self._unfilled = ["transmittance", "multiple_scattering"]
        self._made_for: tuple[bytes, float, Planet] | None = None

    def compile(self) -> Iterator[None]:
        """Compile the programs and fill the fixed tables, one a step."""
        for name in self._tables:
            self._device.program("screen", name)
            if name in self._unfilled:
                self._fill(name)
                self._unfilled.remove(name)
            yield

    def bind(self) -> None:
        """Bind the Daylight block, which a shader may declare even if nothing is lit."""
        self._block.bind_to_uniform_block(BLOCKS["Daylight"])

    def update(self, sky: bytes, height: float, planet: Planet) -> None:
        """Bring the light up to date. `sky` is the frame block's part that it depends on.

        `height` is the eye's, in kilometres above the valley floors.
        """
        if self._made_for != (sky, height, planet):
            self._made_for = sky, height, planet
            self._fill("daylight", height=height)
            self._block.orphan()  # or the copy would wait for the last frame
            self._tables["daylight"].framebuffer.read_into(self._block, components=4, dtype="f4")
            self._fill("sky_view", height=height, is_sea=planet.is_sea, mist=planet.mist)
        self._tables["sky_view"].use()

    def _fill(self, name: str, **uniforms: object) -> None:
        set_uniforms(program := self._device.program("screen", name), **uniforms)
        self._device.context.enable_only(moderngl.NOTHING)
        for each in ("transmittance", "multiple_scattering"):
            self._tables[each].use()
        self._tables[name].fill(program)
