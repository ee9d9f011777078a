"""Shaders are plain GLSL that reads on its own, so a few numbers are written in Python too."""

import re
from pathlib import Path

import pytest

from terrain_demo.gl import device, frame_block, overlay
from terrain_demo.land import ground, plants, tiles
from terrain_demo.scene import demands, depth_mask, glows

SOURCE = "".join(file.read_text() for file in Path(device.__file__).parent.glob("shaders/*.glsl"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ATLAS_SIDE", overlay._SIDE),
        ("CLOUD_HEIGHT", demands._CLOUD_HEIGHT),
        ("CLOUD_PERIOD", demands._CLOUDS),
        ("CLOUD_PERIOD", frame_block._CLOUD_PERIOD),
        ("LONGEST_REACH", plants.LONGEST_REACH),
        ("MOST_PROBES", depth_mask.MOST_PROBES),
        ("PAGE_BORDER", tiles.PAGE_BORDER),
        ("PAGE_CELLS", ground.TILE_CELLS),
        ("PLANT_REACH", tiles.PLANT_REACH),
        ("TALLEST", plants.TALLEST),
        ("STAR", glows.STAR),
        ("DISC", glows.DISC),
        ("RING", glows.RING),
    ],
)
def test_both_languages_agree(name, value):
    assert {float(each) for each in re.findall(rf"\b{name} = ([\d.]+)", SOURCE)} == {value}
