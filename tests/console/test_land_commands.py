"""Digging, undoing, saving and loading edits from the console."""

from pathlib import Path

import numpy as np
import pytest

from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.settings import Settings
from terrain_demo.terrain.dem.water import Water
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.edits_file import read_edits
from tests.support.console_session import Session

pytestmark = pytest.mark.quick


def test_edits_have_their_sizes_and_undo_restores_the_heights_exactly(session):
    first = session.heights()
    session.type("crater 600 600 100 30; raise 1800 1800 200 50; flatten 600 2400 90")
    edited = session.heights()
    assert (edited - first)[[50, 150], [50, 150]] == pytest.approx([-30, 50], abs=1e-3)
    assert (edited - first)[50, 58] > 4  # the rim
    assert np.ptp(edited[195:206, 45:56]) < 1e-3
    session.type("crater 650 600 100 30; undo")
    assert np.array_equal(session.heights(), edited)
    session.type("undo 3")
    assert np.array_equal(session.heights(), first)
    assert "no edit" in session.type("undo")


def test_water_stays_level(world_of):
    world = world_of(
        "seed: 1\nland: {hills: 0}\nmarkers: [{kind: lake, at: [0, 0], radius: 200, level: 110}]"
    )
    console = new_console(Settings())
    console.attach(LandCommands(console, lambda: world))
    console.run_script("crater 0 0 50 20; raise 60 0 20 50", "")
    console.start()
    assert height_at(world.land, [0, 30], [0, 30]) == pytest.approx(110, abs=1e-3)
    assert height_at(world.land, 60, 0) > 140


def test_saved_edits_load_exactly_and_replace_no_other_file(session):
    session.type("crater 600.123456 600 100 30; flatten 700 700 50; fire; save one")
    other = Session()
    other.type("load one")
    assert np.array_equal(other.heights(), session.heights())
    assert "Saved 2 edits" in other.type("undo; save")

    for name in ("map.npy", "world.yaml"):
        Path(name).write_text("seed: 1")
        assert "never replaced" in session.type(f"save {name} overwrite")
        assert Path(name).read_text() == "seed: 1"
    third = Session()
    assert "holds other edits" in third.type("raise 1 1 9 9; save one")
    assert "Saved 1" in third.type("save one overwrite")

    Path("new.edits").write_text("version: 2\nedits: []")
    Path("bad.edits").write_text("edits:\n- crater: [1, 2, 3, 4]\n- crater: [1, 2, -3, 4]")
    assert "newer" in session.type("load new") and "bad.edits, line 3" in session.type("load bad")
    assert len(session.world.history.own) == 3


def test_edits_of_format_1_still_open():
    Path("a.edits").write_text(
        'version: 1\nland: "a.npy"\nfingerprint: "00"\nedits:\n  - crater: [1, 2, 3, 4]\n'
        "  - raise: [1, 2, 3, -4]\n  - flatten: [1, 2, 3, 4]\n  - scorch: [1, 2, 3, 4]\n"
    )
    assert [edit.kind for edit in read_edits(Path("a.edits")).edits] == [
        "crater",
        "raise",
        "flatten",
        "scorch",
    ]


def test_unsaved_edits_are_rescued_before_a_load_drops_them(session):
    said = session.type("save empty; crater 600 600 100 30; load empty")
    (file,) = Path("state/terrain-demo").iterdir()
    assert file.name in said and len(read_edits(file).edits) == 1
    session.land.put_aside()
    Session("crater 1 1 9 9; crater 2 2 9 9; undo").land.put_aside()  # its cfg still holds that one
    assert len(list(file.parent.iterdir())) == 1


def test_one_of_a_thing_is_not_a_plural(session):
    assert "Saved 0 edits in" in session.type("save mine")
    assert "Saved 1 edit in" in session.type("crater 9 9 9 9; save")
    assert "1 key, 1 event." in session.type("record mine; key; stop")


def test_a_shot_into_water_is_no_edit_and_one_at_the_beach_is():
    beach = np.tile(np.linspace(-20, 20, 41, dtype=np.float32), (41, 1))
    session = Session(land=Heightmap(beach, (10.0, 10.0), water=Water(0.0)))
    assert "water" in session.type("goto 100 200 80 0 -90; fire") and not session.world.history.own
    assert not session.type("goto 300 200 80 0 -90; fire") and len(session.world.history.own) == 1


def test_save_notices_that_its_file_has_changed(session):
    session.type("crater 1 1 9 9; save hill; crater 2 2 9 9")
    Session().type("load hill; raise 3 3 9 9; save")
    for line in ("save", "save hill"):
        assert "has changed since" in (said := session.type(line)) and "`overwrite`" in said
    assert [edit.x for edit in read_edits(Path("hill.edits")).edits] == [1, 3]
    assert "Saved 2 edits" in session.type("save overwrite") and "Saved 1 edit" in session.type("undo; save")
