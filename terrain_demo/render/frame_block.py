"""The values that all shaders share for a frame. shaders/frame.glsl declares the same rows."""

import numpy as np

from terrain_demo.effects.daylight import Daylight
from terrain_demo.lod.mesh import fixed_point
from terrain_demo.terrain.heightfield import Land
from terrain_demo.visibility.draw_list import DrawList

VIEW_BYTES, LIGHT_BYTES = 16 * 13, 16 * 6
_DETAIL_PERIOD = 16384.0  # metres; a multiple of every scale that surface.glsl and water.frag.glsl repeat at
_CLOUD_PERIOD = 32768.0  # as in clouds.glsl
_MOTION_PERIOD = 2000.0  # seconds in which ripples and clouds drift by whole copies of their textures
_NO_EDGE = 1e9
_EDGE_MIST = 0.025  # of a map's shorter side
_HAZE_THICKNESS = 1.5  # optical depth at the far limit, at the height of the lowest land
_HAZE_HEIGHT = 0.06  # of the far limit: how far up it thins by a factor of e


def view_rows(draw_list: DrawList, land: Land, seconds: float) -> bytes:
    view = draw_list.view
    right, up, forward = view.axes
    wide, high = view.half_extent
    eye_sample, eye_fraction = np.divmod(view.eye[:2] / land.cell, 1)
    map_end = (
        np.subtract(land.samples, 1) - eye_sample - eye_fraction if land.samples else (_NO_EDGE, _NO_EDGE)
    )
    mist = _EDGE_MIST * min(np.subtract(land.samples, 1) * land.cell) if land.samples else 0
    rows = np.array(
        [
            *view.clip_matrix(draw_list.near).T,
            (*right * wide, view.far),
            (*up * high, view.focal),
            (*forward, draw_list.page_range),
            (*land.cell, *eye_fraction),
            (*view.eye % _DETAIL_PERIOD, view.eye[2]),
            (*map_end, draw_list.skirt_slope, draw_list.skirt_limit),
            (*view.eye[:2] % _CLOUD_PERIOD, seconds % _MOTION_PERIOD, mist),
            (0, 0, *-view.eye[:2] / land.cell),
            (0, 0, _HAZE_THICKNESS / view.far, 1 / (_HAZE_HEIGHT * view.far)),
        ],
        dtype=np.float32,
    )
    rows.view(np.uint32)[-2, :2] = fixed_point(view.eye[:2])
    rows.view(np.uint32)[-1, :2] = eye_sample.astype(np.int64)
    return rows.tobytes()


def light_rows(light: Daylight) -> bytes:
    colours = light.sun, light.sunlight, light.skylight, light.zenith, light.horizon, light.glow
    return np.array([(*colour, 0) for colour in colours], dtype=np.float32).tobytes()
