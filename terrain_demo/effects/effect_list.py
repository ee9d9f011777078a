"""All that is drawn after the world's own surfaces."""

from dataclasses import dataclass, field

from terrain_demo.base.geometry import Floats32
from terrain_demo.effects.decals import Decal
from terrain_demo.effects.depth_mask import DepthMask
from terrain_demo.effects.glows import Glow


@dataclass
class Effects:
    mask: DepthMask
    glows: list[Glow] = field(default_factory=list)
    decals: list[Decal] = field(default_factory=list)
    lines: list[Floats32] = field(default_factory=list)
