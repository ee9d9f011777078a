"""Sharing a budget of memory among the textures that are in sight."""

from typing import NamedTuple

from terrain_demo.textures.folders import COARSEST
from terrain_demo.textures.texture import Texture

# What is loaded gives way only to something this much more needed, so two near equals do not take turns.
_POSSESSION = 2.5


class Claim(NamedTuple):
    texture: Texture
    pixels: float  # that one copy spans on screen
    wanted: int
    held: int


def blur(texture: Texture, pixels: float, level: int) -> float:
    """Pixels that one texel covers."""
    return pixels * (1 << level - 1) / texture.texels


def extra_bytes(texture: Texture, level: int) -> int:
    """The coarsest level is always loaded, beside any finer one."""
    return texture.bytes_at[level] if level < COARSEST else 0


def share_out(claims: list[Claim], room: int) -> dict[Texture, int]:
    """A level for each. The most blurred is raised by one, again and again, while there is room."""
    if sum(extra_bytes(claim.texture, claim.wanted) for claim in claims) <= room:
        return {claim.texture: claim.wanted for claim in claims}
    steps = [
        (blur(texture, pixels, level + 1) * (_POSSESSION if level >= held else 1), level, texture)
        for texture, pixels, wanted, held in claims
        for level in range(wanted, COARSEST)
    ]
    levels = {claim.texture: COARSEST for claim in claims}
    for _, level, texture in sorted(steps, key=lambda step: -step[0]):
        cost = extra_bytes(texture, level) - extra_bytes(texture, level + 1)
        if levels[texture] == level + 1 and cost <= room:
            levels[texture], room = level, room - cost
    return levels
