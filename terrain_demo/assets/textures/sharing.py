"""Sharing a budget of memory among the textures that are in sight."""

from typing import NamedTuple

from terrain_demo.assets.textures.folders import COARSEST
from terrain_demo.assets.textures.texture import Texture

# A loaded level gives way only to a texture this many times as blurred, so that two do not take turns.
_HYSTERESIS = 2.5


class Claim(NamedTuple):
    """A texture's request for a share of the budget."""

    texture: Texture
    pixels: float  # that one copy spans on screen
    wanted: int  # the level that would be sharp
    held: int  # the level that is loaded


def blur(texture: Texture, pixels: float, level: int) -> float:
    """Return the screen pixels that one texel of a level covers, when one copy spans `pixels`."""
    return pixels * (1 << level - 1) / texture.texels


def extra_bytes(texture: Texture, level: int) -> int:
    """Return the bytes that a level takes beyond the coarsest, which is always loaded."""
    return texture.bytes_at[level] if level < COARSEST else 0


def share_out(claims: list[Claim], room: int) -> dict[Texture, int]:
    """Choose a level for each texture, so that their extra bytes fit in `room`.

    It is greedy: the most blurred texture is made one level finer, again and again.
    """
    if sum(extra_bytes(claim.texture, claim.wanted) for claim in claims) <= room:
        return {claim.texture: claim.wanted for claim in claims}
    steps = [
        (blur(texture, pixels, level + 1) * (_HYSTERESIS if level >= held else 1), level, texture)
        for texture, pixels, wanted, held in claims
        for level in range(wanted, COARSEST)
    ]
    levels = {claim.texture: COARSEST for claim in claims}
    for _, level, texture in sorted(steps, key=lambda step: -step[0]):
        cost = extra_bytes(texture, level) - extra_bytes(texture, level + 1)
        if levels[texture] == level + 1 and cost <= room:
            levels[texture], room = level, room - cost
    return levels
