import shutil

import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import CLEARANCE, FlightPath, Key
from terrain_demo.camera.path_file import read_path, write_path
from terrain_demo.camera.pilot import Pilot
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.edit_history import Event
from terrain_demo.world.flight_files import SHIPPED_PATHS, find_path
from terrain_demo.world.world import World
from tests.support import lands

pytestmark = pytest.mark.quick

CLEAN = """version: 1
loop: false
keys:  # café
  - {t: 0, at: [1200, 800, 950], heading: 350, pitch: -12}
  - {t: 8, at: [2100, 1900, 700], heading: 10, pitch: -8, roll: 5}
  - {t: 10, at: [2300, 1900, 700], look_at: [2400, 1900, 600]}
"""
SQUARE = [Key(t, (x, y, 300)) for t, x, y in [(0, 0, 0), (4, 400, 0), (9, 400, 400), (12, 0, 400)]]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "fly.pth").write_bytes(text.encode(encoding))
    return read_path(tmp_path / "fly.pth")


def test_it_passes_through_its_keys_and_turns_the_short_way(tmp_path):
    path = read(tmp_path, CLEAN)
    assert path.sample([0, 8, 10]) == pytest.approx(
        np.array(
            [[1200, 800, 950, 350, -12, 0], [2100, 1900, 700, 370, -8, 5], [2300, 1900, 700, 450, -45, 0]]
        )
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    saved = read(tmp_path, CLEAN.replace("\n", "\r\n").replace("1200", "1.2e3"), encoding)
    assert np.array_equal(saved.values, read(tmp_path, CLEAN).values)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("heading: 10", "heding: 10", "line 5: 'heding' is not known here. Did you mean heading?"),
        ("t: 8", "t: 0", "line 5: t must grow"),
        ("t: 8", "t:8", "line 5: .* space after each colon"),
        ("950", ".nan", "line 4: .* must be a number"),
        ("950", "1e99", "line 4: .* must be a number"),
        ("800, 950", "800", "line 4: at must be 3 numbers"),
        ("pitch: -12", "pitch: -12, pitch: 3", "line 4: pitch is given twice"),
        ("look_at", "heading: 4, look_at", "line 6: give either"),
        ("-12}", "-12", "line 5: this is not valid YAML"),
        ("  - {t: 8", "\t- {t: 8", "line 5: .* not tabs"),
        ("version: 1", "version: 2", "line 1: .* newer terrain-demo"),
        ("false", "perhaps", "line 2: loop must be true or false"),
        (CLEAN, "", "is empty"),
        (CLEAN, "keys: []", "at least one key"),
        (CLEAN, "just words", "line 1: the file must be"),
        (CLEAN, "keys: " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_names_its_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(UserError, match=r"fly\.pth.*" + message):
        read(tmp_path, CLEAN.replace(old, new))


UNREADABLE = {
    "must be a number from -100000000": ([Key(0, (2e8, 0, 0))], []),
    "must be a number from 0 to 1000000": ([Key(0, (0, 0, 0)), Key(2e6, (1, 0, 0))], []),
    "pitch must be": ([Key(0, (0, 0, 0), 0, 91)], []),
    "t must grow": ([Key(0, (0, 0, 0)), Key(1e-7, (1, 0, 0))], []),
    "RADIUS": ([Key(0, (0, 0, 0))], [Event(0, Edit("crater", 0, 0, 1e9, 1))]),
    "2 MB": ([Key(t, (1e7 / 3,) * 3, 100 / 3, 100 / 3, 100 / 3) for t in range(19_000)], []),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_a_path_that_could_not_be_read_is_not_written(tmp_path, cause):
    keys, events = UNREADABLE[cause]
    with pytest.raises(UserError, match=rf"a\.pth.*{cause}.*not saved"):
        write_path(tmp_path / "a.pth", FlightPath("", keys, False, events))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("cell", [0.001, 30.0, 1e6])
def test_the_tour_of_a_map_of_any_size_reads_back(tmp_path, cell):
    tour = path_for(World.of_map(Heightmap(lands.fractal((257, 257), min(20 * cell, 900)), (cell, cell))))
    write_path(tmp_path / "a.pth", tour)
    assert read_path(tmp_path / "a.pth").keys == tour.keys


def test_paths_are_found_in_any_case_and_a_users_own_come_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("default.PTH", "DEFAULT", "paths\\Default.pth"):
        assert find_path(name) == SHIPPED_PATHS / "Default.pth"
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "Default.pth").touch()
    assert find_path("default.pth", tmp_path / "maps") == tmp_path / "maps" / "Default.pth"
    with pytest.raises(UserError, match=r"Did you mean Default\.pth"):
        find_path("Defalt.pth")


def test_a_tour_is_planned_once_for_each_land():
    first, second = (
        World.of_map(Heightmap(lands.fractal((65, 65), top), (10.0, 10.0))) for top in (100, 300)
    )
    pilot = Pilot(first, tour := path_for(first))
    pilot.play(other := FlightPath("square", SQUARE, loop=True))
    pilot.play_tour()
    assert pilot.flight.path is tour
    pilot.change_world(second, Flight(other, second.land))
    pilot.play_tour()
    assert pilot.flight.path.keys == path_for(second).keys != tour.keys


def test_a_copy_of_our_paths_nearby_changes_nothing(tmp_path, monkeypatch, world_of):
    """As after `pip install .` in a checkout."""
    own_land = World.of_map(Heightmap(lands.fractal((65, 65), 100), (10.0, 10.0)))
    stretched = world_of("seed: 1\n", height_scale=2)
    heights = path_for(stretched, "Canyon").values[:, 2]
    monkeypatch.chdir(shutil.copytree(SHIPPED_PATHS, tmp_path / "paths").parent)
    assert path_for(own_land).name == "a tour"
    assert np.array_equal(path_for(stretched, "Canyon").values[:, 2], heights)
    (tmp_path / "paths" / "Default.pth").write_text(CLEAN)
    assert path_for(own_land).name == "Default.pth"


@pytest.mark.parametrize("closing", [[], [Key(16, (0, 0, 300))]])
def test_a_loop_has_no_jump_in_place_speed_or_turn(closing):
    flight = Flight(FlightPath("square", SQUARE + closing, loop=True), lands.flat())
    poses = [flight.pose(t) for t in np.arange(0, 2 * flight.path.duration, 0.02)]
    assert np.abs(np.diff([pose.position for pose in poses], n=2, axis=0)).max() < 0.05
    assert np.abs(np.diff(np.unwrap([pose.heading for pose in poses], period=360), n=2)).max() < 0.02


def test_a_pause_is_a_pause():
    keys = [Key(t, (x, 0, 300), heading=0) for t, x in [(0, 0), (2, 500), (5, 500), (6, 900)]]
    assert FlightPath("pause", keys, loop=False).sample(np.linspace(2, 5, 20))[:, 0] == pytest.approx(500)


@pytest.mark.parametrize("loop", [True, False])
def test_one_key_is_a_still_camera(loop):
    flight = Flight(FlightPath("still", [Key(3, (1, 2, 300), heading=40)], loop), lands.flat())
    assert flight.pose(0) == flight.pose(77.7)


def test_keys_on_either_side_of_a_ridge_climb_over_it_smoothly():
    heights = np.zeros((101, 101), np.float32)
    heights[:, 50] = 200
    land = Heightmap(heights, (10.0, 10.0))
    flight = Flight(FlightPath("through", [Key(0, (0, 500, 50)), Key(10, (1000, 500, 50))], False), land)
    x, y, z = np.array([flight.pose(t).position for t in np.linspace(0, 10, 1501)]).T
    assert (z - height_at(land, x, y)).min() >= CLEARANCE - 1e-9
    assert z[0] == z[-1] == 50
    assert np.abs(np.diff(z)).max() < 3  # the ridge's own side rises 13 m in a step


def test_speed_does_not_depend_on_the_frame_rate_and_laps_are_counted():
    def fly(steps):
        pilot = Pilot(World.of_map(lands.flat()), FlightPath("square", SQUARE, loop=True))
        laps = sum(pilot.step(seconds, Controls()) for seconds in steps)
        return [*pilot.pose.position, laps]

    assert fly([1 / 60] * 2400) == pytest.approx(fly([0.5, 0.1, 1.4] * 20))
    assert fly([1] * 40)[-1] == 2
