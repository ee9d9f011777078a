"""Shaders are plain GLSL that reads on its own, so a few numbers are written in Python too."""

import re
from pathlib import Path

import pytest

from terrain_demo.effects import depth_mask, glows
from terrain_demo.render import frame_block
from terrain_demo.render.gl import device
from terrain_demo.render.passes import overlay
from terrain_demo.terrain import heightfield as ground
from terrain_demo.terrain import tiles
from terrain_demo.terrain import vegetation as plants
from terrain_demo.visibility import mip_requests as requests

SOURCE = "".join(file.read_text() for file in Path(device.__file__).parents[1].rglob("*.glsl"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ATLAS_SIDE", overlay._SIDE),
        ("CLOUD_HEIGHT", requests._CLOUD_HEIGHT),
        ("CLOUD_PERIOD", requests._CLOUDS),
        ("CLOUD_PERIOD", frame_block._CLOUD_PERIOD),
        ("MAX_DRAW_DISTANCE", plants.MAX_DRAW_DISTANCE),
        ("MAX_PROBES", depth_mask.MAX_PROBES),
        ("PAGE_BORDER", tiles.PAGE_BORDER),
        ("PAGE_CELLS", ground.TILE_CELLS),
        ("PLANT_RANGE", tiles.PLANT_RANGE),
        ("MAX_PLANT_HEIGHT", plants.MAX_PLANT_HEIGHT),
        ("STAR", glows.STAR),
        ("DISC", glows.DISC),
        ("RING", glows.RING),
    ],
)
def test_both_languages_agree(name, value):
    assert {float(each) for each in re.findall(rf"\b{name} = ([\d.]+)", SOURCE)} == {value}
