"""Rivers and canyons end at the shore, and that moves no dry land."""

import numpy as np
import pytest

from terrain_demo.terrain.procedural.landforms import LANDFORMS

X, Y = (each.ravel() for each in np.meshgrid(np.arange(0.0, 1300, 4), np.arange(-200.0, 201, 4)))
OUT_TO_SEA = "through: [[100, 0], [500, 40], [1100, 0]]"
MARKERS = {
    "river": f"{{kind: river, {OUT_TO_SEA}, width: 40}}",
    "high river": f"{{kind: river, {OUT_TO_SEA}, width: 40, level: [25, 4]}}",
    "canyon": f"{{kind: canyon, {OUT_TO_SEA}, width: 120, depth: 20, level: [20, 5]}}",
}
ISLAND = "{kind: hills, at: [0, 0], radius: 700, height: 70}"


@pytest.fixture(params=["endless", "map"])
def coast_with(request, world_of, tmp_path):
    """Returns the land at X and Y, on a coast that faces east over a sea at 0 m, with the given markers."""

    def make(*markers):
        if request.param == "endless":
            land, markers = "land: {height: -20, hills: 2, mountains: 0, sea_level: 0}", (ISLAND, *markers)
        else:
            np.save(tmp_path / "coast.npy", np.tile(np.linspace(41.0, -60, 326), (101, 1)))
            land = "map: {file: coast.npy, cell_size: 4, sea_level: 0}"
            markers = [each.replace(", 0]", ", 200]").replace(", 40]", ", 240]") for each in markers]
        world = world_of(f"seed: 3\n{land}\nmarkers: [{', '.join(markers)}]")
        return world.land.patch(X, Y + 200 * (request.param == "map"))

    return make


@pytest.mark.parametrize("marker", MARKERS)
def test_a_marker_builds_nothing_in_the_sea(coast_with, marker):
    bare, marked = coast_with(), coast_with(MARKERS[marker])
    at_sea = bare.water > 0.2
    assert at_sea.mean() > 0.3 and (marked.height != bare.height)[~at_sea].any()
    assert marked.height[at_sea] == pytest.approx(0, abs=1e-3)
    assert (marked.water[at_sea] >= bare.water[at_sea] - 1e-3).all()


def test_ending_at_the_shore_moves_no_dry_land(coast_with, monkeypatch):
    # This road takes its levels from the river's banks, on both sides of the shore.
    markers = MARKERS["high river"], "{kind: road, through: [[100, 0], [1100, 40]], width: 60}"
    bare, ending = coast_with(), coast_with(*markers)
    for landform in LANDFORMS.values():
        monkeypatch.setattr(landform, "ends_at_shore", False)
    running_on = coast_with(*markers)
    ashore = bare.water < 0
    is_flooded = ashore & (coast_with(markers[0]).height <= 0)
    assert np.array_equal(ending.height[ashore & ~is_flooded], running_on.height[ashore & ~is_flooded])
    assert (running_on.height - ending.height).max() > 4
