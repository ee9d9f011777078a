"""The list of effects that the renderer is handed each frame."""

from dataclasses import dataclass, field

from terrain_demo.base.geometry import Floats32
from terrain_demo.effects.decals import Decal
from terrain_demo.effects.depth_mask import DepthMask
from terrain_demo.effects.glows import Glow
from terrain_demo.effects.ribbons import RibbonDraw
from terrain_demo.shadows.caster import Shadows
from terrain_demo.sky.conditions import Conditions
from terrain_demo.world.lamps import Lamp


@dataclass
class Effects:
    """All that a frame has besides the land and the props: its light, and what is drawn over them."""

    mask: DepthMask
    seconds: float
    conditions: Conditions
    shadows: Shadows | None = None
    lights: list[Lamp] = field(default_factory=list)  # the lamps that light what is round them, nearest first
    glows: list[Glow] = field(default_factory=list)
    decals: list[Decal] = field(default_factory=list)
    ribbons: list[RibbonDraw] = field(default_factory=list)  # the last is on top
    lines: list[Floats32] = field(default_factory=list)
