"""The frame block's parts for the shadow maps and the lamps."""

from terrain_demo.base.geometry import View
from terrain_demo.effects.effect_list import Effects
from terrain_demo.effects.night import LAMP_RANGE, MAX_LIGHTS, darkness
from terrain_demo.render.gl.std140 import BlockPart
from terrain_demo.shadows.cascades import RADII
from terrain_demo.shadows.clipmap import MAX_LEVELS
from terrain_demo.shadows.sweep import SIDE
from terrain_demo.terrain.heightfield import Land

SHADOWS = BlockPart(
    {
        "land_texel": "vec2",  # metres, in the clipmap's finest level
        "eye_in_land": "vec2",  # in those texels
        "land_levels": "vec2",  # the first and the last that are there
        "land_lag": "float",
        "shadow_squares": "float",
        "light_across": "vec3",  # the cascades' axes
        "light_up": "vec3",
        "light_away": "vec3",
        "cascades": f"vec4[{len(RADII) + 1}]",  # each one's centre, and whether anything is in it
    }
)
LAMPS = BlockPart(
    {
        "lamp_places": f"vec4[{MAX_LIGHTS}]",  # and one over the range
        "lamp_colours": f"vec4[{MAX_LIGHTS}]",
        "lamp_count": "float",
    }
)


def shadow_bytes(effects: Effects, view: View, land: Land) -> bytes:
    if not (shadows := effects.shadows):
        return SHADOWS.blank
    (x, y, z), levels, period = view.pose.position, shadows.clipmap.levels, SIDE << MAX_LEVELS
    width, length = land.cell[0] * shadows.stride, land.cell[1] * shadows.stride
    across, up, away = shadows.cascades[0].axes.tolist() if shadows.cascades else [(0, 0, 0)] * 3
    centres = [0.0] * 4 * (len(RADII) + 1)
    for number, each in enumerate(shadows.cascades):
        centres[4 * number : 4 * number + 4] = (
            each.centre[0] - x,
            each.centre[1] - y,
            each.centre[2] - z,
            bool(each.batches),
        )
    return SHADOWS.pack(
        land_texel=(width, length),
        eye_in_land=(x / width % period, y / length % period),
        land_levels=(min(levels), max(levels)) if levels else (0, -1),
        land_lag=[shadows.lag],
        shadow_squares=[len(shadows.cascades)],
        light_across=across,
        light_up=up,
        light_away=away,
        cascades=centres,
    )


def lamp_bytes(effects: Effects, view: View) -> bytes:
    if not effects.lights:
        return LAMPS.blank
    places, colours, dark = [0.0] * 4 * MAX_LIGHTS, [0.0] * 4 * MAX_LIGHTS, darkness(effects.conditions)
    for number, lamp in enumerate(effects.lights):
        brightness = 5 * dark * lamp.brightness(effects.seconds, 1.0) * 2**effects.conditions.exposure
        places[4 * number : 4 * number + 4] = *view.offset_to(lamp.at), 1 / (LAMP_RANGE * lamp.radius)
        colours[4 * number : 4 * number + 3] = [brightness * each**1.6 for each in lamp.colour]
    return LAMPS.pack(lamp_places=places, lamp_colours=colours, lamp_count=[len(effects.lights)])
