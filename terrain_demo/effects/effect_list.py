"""The list of effects that the renderer is handed each frame."""

from dataclasses import dataclass, field

from terrain_demo.base.geometry import Floats32
from terrain_demo.effects.decals import Decal
from terrain_demo.effects.depth_mask import DepthMask
from terrain_demo.effects.glows import Glow


@dataclass
class Effects:
    """All that is drawn after the land and the props: glows, decals and debug lines, with their probes."""

    mask: DepthMask
    glows: list[Glow] = field(default_factory=list)
    decals: list[Decal] = field(default_factory=list)
    lines: list[Floats32] = field(default_factory=list)
