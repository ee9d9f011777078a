"""A route's film as users ask for it: its parts, its length, and the track under other paths."""

import contextlib
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import terrain_demo as td
from art import hike
from terrain_demo.camera.path_file import read_path
from terrain_demo.cli import main
from terrain_demo.effects.route_line import ROUTE_COLOUR
from terrain_demo.hud.canvas import Canvas
from tests.support import maps

SIZE, BARE = (256, 144), {"quality": "low", "draw_props": False, "shadows": False, "labels": False}
TOP, MIDDLE, FOOT = np.s_[:36], np.s_[45:110], np.s_[120:]
U = np.linspace(0, 1, 600)
WALK = np.column_stack([-900 + 1800 * U, 300 * np.sin(7 * U), 900 + 200 * np.sin(np.pi * U) ** 2])
OPENING, UP, SUMMIT, DOWN, CLOSE = 1, 10, 15, 20, 31


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("route")
    heights = np.tile(900 + 200 * np.cos(np.linspace(-4, 4, 65)).clip(min=0), (65, 1)).astype(np.float32)
    maps.write_gdal(folder / "map.tif", heights, **maps.degrees(hike.ORIGIN[1] - 0.03, hike.ORIGIN[0] + 0.03))
    (folder / "walk.gpx").write_text(hike.gpx(WALK, 6, "Über den Berg", ()), encoding="utf-8")
    (folder / "high.pth").write_text("keys:\n- {t: 0, at: [2400, 0, 3000], look_at: [2400, 3500, 900]}\n")
    with contextlib.chdir(folder):
        yield folder


@pytest.fixture(scope="module")
def land(folder):
    with td.Terrain(folder / "map.tif", path=folder / "walk.gpx", size=SIZE, **BARE) as land:
        yield land


@pytest.fixture
def written(monkeypatch):
    """The lines of type that reach the canvas."""
    lines, write = [], Canvas.write
    monkeypatch.setattr(Canvas, "write", lambda *given, **how: lines.append(given[3]) or write(*given, **how))
    return lines


def pixels(land, at=None, **settings):
    return np.asarray(land.render(at=at, **settings)).astype(int)


def line(picture):
    return int((np.abs(picture - ROUTE_COLOUR).max(axis=-1) < 45).sum())


def test_the_line_grows_and_is_as_clear_at_night(land):
    only = {"title": "none", "track_profile": False, "track_marker": False}
    up, down, whole = (line(pixels(land, at, **only)) for at in (7, DOWN, OPENING))
    assert up < 15 < down and whole > 15
    assert line(pixels(land, DOWN, time_of_day=23, **only)) > 0.8 * down


@pytest.mark.parametrize(
    ("setting", "at", "where", "not_there"),
    [
        ({"title": "none"}, OPENING, TOP, FOOT),
        ({"track_line": False}, DOWN, MIDDLE, np.s_[:5]),
        ({"track_marker": False}, DOWN, MIDDLE, FOOT),
        ({"track_figures": False}, DOWN, FOOT, MIDDLE),
        ({"track_profile": False}, DOWN, FOOT, MIDDLE),
        ({"track_totals": False}, CLOSE, FOOT, MIDDLE),
    ],
)
def test_each_part_can_be_turned_off(land, setting, at, where, not_there):
    changed = pixels(land, at) != pixels(land, at, **setting)
    assert changed[where].any() and not changed[not_there].any()


def test_the_cards_give_the_name_and_the_figures_in_either_units(land, written):
    def said(at, **settings):
        written.clear()
        land.render(at=at, **settings)
        return " ".join(filter(None, written))

    assert said(OPENING) == "Über den Berg 22 August 2026  ·  2.3 km  ·  200 m of climb"
    assert said(OPENING, title='The "long" way').startswith("The “long” way 22")
    assert said(SUMMIT).startswith(
        "1,100 m Highest point DISTANCE 1.2 km HEIGHT 1,100 m CLIMB 200 m TIME 30 min"
    )
    assert said(CLOSE, units="imperial").endswith("1.46 mi HIGHEST 3,609 ft CLIMB 656 ft TIME 1 h 00 min")
    assert said(0, path="high.pth", title="No track") == "No track" and not said(
        9, path="high.pth", title="Late"
    )


@pytest.mark.parametrize("size", [SIZE, (144, 256), (180, 180), (300, 60), (40, 300)])
@pytest.mark.parametrize("title", ["auto", "Llanfairpwllgwyngyll" * 4, "and on " * 28])
def test_type_stays_in_the_picture_and_the_two_cards_apart(land, monkeypatch, size, title):
    boxes, write = [], Canvas.write
    monkeypatch.setattr(
        Canvas, "write", lambda *given, **how: boxes.append(write(*given, **how)) or boxes[-1]
    )
    land.render(at=CLOSE, size=size, title=title, units="imperial")
    left, top, width, height = np.array([each for each in boxes if each.width]).T
    assert (
        min(left.min(), top.min()) > 0 and (left + width).max() < size[0] and (top + height).max() < size[1]
    )
    across, up = (
        np.less.outer(start, start + length - 0.01) for start, length in ((left, width), (top, height))
    )
    assert (across & across.T & up & up.T).sum() == len(left)


def test_track_draws_the_whole_line_under_any_path_and_none_hides_it(land):
    assert line(pixels(land, path="high.pth")) == 0
    assert line(pixels(land, path="high.pth", track="walk.gpx")) > 15
    assert line(pixels(land, OPENING, track="none")) == 0


def test_a_saved_flight_keeps_its_film_when_both_files_move(land, tmp_path, capsys):
    Path("trip").mkdir()
    shutil.copy("walk.gpx", "trip/a: #walk.gpx")
    words = ["map.tif", "--path", "trip/a: #walk.gpx", "-o", "trip/a.pth"]
    assert main(["tour", *words]) == 0
    moved = Path(shutil.move("trip", tmp_path))
    assert read_path(moved / "a.pth").track == moved / "a: #walk.gpx"
    for at in (OPENING, DOWN):
        assert np.abs(pixels(land, at, path=moved / "a.pth") - pixels(land, at)).max() <= 2
    (moved / "a: #walk.gpx").unlink()
    assert main(["info", "map.tif", "--path", str(moved / "a.pth")]) == 2
    assert "set TRACK" in capsys.readouterr().err
    assert main(["info", "map.tif", "--path", str(moved / "a.pth"), "--set", "TRACK=walk.gpx"]) == 0


def test_seconds_sets_the_length_of_any_path_and_a_route_is_planned_for_it(land, tmp_path, written):
    assert "of 20," in land.video(tmp_path / "a", seconds=10, fps=2, range=(3, 3), antialias=1)
    assert "Über den Berg" in written and "DISTANCE" not in written  # squeezed, the title would have gone
    assert "frames 0-2 of 3" in land.video(tmp_path / "b", seconds=1.5, fps=2, antialias=1, path="high.pth")
    land.video(tmp_path / "c", fps=1, range=(DOWN, DOWN), antialias=1)
    assert np.array_equal(Image.open(tmp_path / "c" / f"frame-{DOWN:06}.png"), pixels(land, DOWN))
    for wrong, message in (({"frames": 9, "seconds": 3}, "only one"), ({"seconds": 0}, "from 0.1")):
        with pytest.raises(td.UserError, match=message):
            land.video(tmp_path / "d", **wrong)


def test_clouds_stay_above_a_high_flight_unless_told(land):
    Path("flight.gpx").write_text(hike.gpx(WALK + np.array([0, 0, 5000]), waypoints=()), encoding="utf-8")
    assert main(["tour", "map.tif", "--path", "flight.gpx", "-o", "flight.pth"]) == 0
    highest = read_path(Path("flight.pth")).values[:, 2].max()
    fitted, above, below = (
        pixels(land, UP, path="flight.pth", cloud_base=each) for each in (None, highest + 300, 3000)
    )
    assert np.abs(fitted - above).max() <= 2 < np.abs(fitted - below).mean()


def test_a_timedemo_has_no_cards(folder, written):
    words = "bench map.tif --path walk.gpx --frames 3 --size 64x36 --set QUALITY=low --set DRAW_PROPS=0"
    assert main(words.split()) == 0
    assert not written
