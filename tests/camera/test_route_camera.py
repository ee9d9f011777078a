"""The planned film of a route: what its camera sees, and how calmly."""

from dataclasses import replace

import numpy as np
import pytest

from terrain_demo.app.reframing import Reframing
from terrain_demo.base.geometry import View
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.pilot import Pilot
from terrain_demo.camera.route.brief import Brief
from terrain_demo.camera.route.planner import plan_route
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.sight import sight_margins
from terrain_demo.world.world import World
from tests.support import lands
from tests.support.routes import on_ground, placed

LAND = Heightmap(lands.fractal((129, 129), 900), (40.0, 40.0))
WORLD = World.of_map(LAND)
U = np.linspace(0, 1, 1500)
TRACKS = {
    "hairpins": np.column_stack([2500 + 180 * np.sin(70 * U), 800 + 3400 * U]),
    "out and back": np.column_stack([4000 - 3000 * np.abs(2 * U - 1), 2000 + 20 * U]),
    "laps": 2500 + 70 * np.column_stack([np.cos(60 * U), np.sin(60 * U)]),
    "a few steps": np.column_stack([2500 + 3 * U, 2500 + U]),
    "by the edge": np.column_stack([5 + 0 * U, 5 + 5000 * U]),
}
SIZES = {"wide": (160, 90), "square": (90, 90), "tall": (90, 160)}


@pytest.fixture(scope="module")
def tracks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes")
    return {name: placed(folder, on_ground(LAND, each), LAND) for name, each in TRACKS.items()}


def on_screen(path, seconds, points, size):
    """From -1 to 1 across and up."""
    view = View(path.pose(seconds), size, 60, 1e6)
    seen = (points - view.eye) @ view.axes.T
    assert (seen[..., 2] > 0).all()
    return seen[..., :2] / seen[..., 2:] / view.half_extent


@pytest.mark.parametrize("shape", SIZES)
@pytest.mark.parametrize("name", TRACKS)
def test_a_calm_camera_keeps_the_marker_in_sight_between_two_whole_views(tracks, name, shape):
    size, route = SIZES[shape], tracks[name].route
    brief = Brief(size[0] / size[1])
    path = plan_route(tracks[name], WORLD, brief)
    side, bottom, top = brief.stage
    for seconds in (0, path.duration):
        x, y = on_screen(path, seconds, route.points, size).T
        assert np.abs(x).max() < side + 0.08 and bottom - 0.06 < y.min() and y.max() < top + 0.06

    times = np.arange(0, path.duration, 0.1)
    poses, markers = path.sample(times), route.points_at([path.progress.at(each) for each in times])
    assert (poses[:, 2] - height_at(LAND, *poses[:, :2].T)).min() > 25
    x, y = np.array([on_screen(path, *each, size) for each in zip(times, markers, strict=True)]).T
    assert np.abs(x).max() < 0.95 and y.min() > bottom - 0.15 and y.max() < 0.7  # clear of the panel

    chased = (times >= path.progress.start + 0.5) & (times <= path.progress.end - 0.5)
    margins = sight_margins(LAND, poses[chased, :3], markers[chased] + (0, 0, 8))
    assert (margins > 0).mean() > 0.97  # some lies under sheer cliffs
    turning = np.diff(poses[chased, 3:], axis=0) * 10
    assert np.abs(turning).max() < 16 and np.abs(np.diff(turning, axis=0)).max() * 10 < 12


def test_the_marker_only_goes_on_and_waits_at_the_summit_unless_told(tracks):
    track = tracks["out and back"]
    progress = plan_route(track, WORLD, Brief()).progress
    values = [progress.at(each) for each in np.arange(0, progress.end + 1, 0.05)]
    assert (values[0], values[-1]) == (0, 1) and np.diff(values).min() > -1e-9
    ((begins, ends),) = progress.pauses
    assert ends - begins >= 2.5
    assert track.route.at(progress.at(begins))[1].height == pytest.approx(track.route.totals.height, abs=1)
    assert not plan_route(track, WORLD, Brief(has_pause=False)).progress.pauses
    close = plan_route(track, WORLD, Brief(has_overview=False))
    assert np.abs(on_screen(close, 0, track.route.points[0], SIZES["wide"])).max() < 0.2


@pytest.mark.parametrize("seconds", [0.1, 10, 15, 90, 2000])
def test_a_film_of_any_length_has_time_to_read_its_title_and_totals(tracks, seconds):
    path = plan_route(tracks["hairpins"], WORLD, Brief(seconds=seconds))
    assert path.duration == pytest.approx(seconds) and np.isfinite(path.values).all()
    cues = [path.progress.cues(each) for each in np.linspace(0, seconds, 2001)]
    title, totals = (
        seconds * np.mean([getattr(each, name) > 0.9 for each in cues]) for name in ("title", "totals")
    )
    assert min(title, totals) >= min(0.15 * seconds, 3.5)
    assert max(title, totals) <= max(8, seconds / 800)


def test_a_film_that_is_playing_is_planned_again_for_a_new_shape_or_new_ground(tracks):
    track = tracks["out and back"]
    pilot = Pilot(replace(WORLD, track=track), plan_route(track, WORLD, Brief()))
    reframing, wide = Reframing(pilot), pilot.flight
    pilot.seconds = 9.0
    reframing.follow(Brief(), waits=True)
    assert pilot.flight is wide
    reframing.follow(Brief(0.5), waits=True)
    tall = pilot.flight.path
    assert (tall.brief, pilot.seconds) == (Brief(0.5), 9.0) and pilot.pose != wide.pose(9.0)

    land = Heightmap(lands.fractal((129, 129), 2700), (40.0, 40.0))
    track = placed(track.file.parent, on_ground(LAND, TRACKS["out and back"]), land, 3)
    pilot.change_world(replace(World.of_map(land), track=track, height_scale=3), Flight(tall, land))
    reframing.follow(Brief(0.5), waits=True)
    assert pilot.flight.path.values[:, 2].mean() > 1.5 * tall.values[:, 2].mean()
