"""Recording, playing, walking and flying from the console."""

from pathlib import Path

import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.path import Key
from terrain_demo.camera.path_file import read_path
from terrain_demo.terrain.heightfield import height_at
from tests.support.console_session import Session

pytestmark = pytest.mark.quick


def test_a_recording_is_small_and_replays_with_its_craters_on_time(session):
    session.type("raise 100 100 50 9; record mine")
    flown = session.fly(3, forward=0.3) + session.fly(2, forward=0.3, turn=1)
    session.type("fire; fire; undo")
    dug = session.heights()
    flown += session.fly(5, lift=0.2, turn=-1, roll=1)
    assert "Saved" in session.type("stop")
    path = read_path(Path("mine.pth"))
    assert len(path.keys) < 40 and [event.t for event in path.events] == [0, 5]

    for replay in (session, Session()):
        replay.type("play mine")
        again = replay.fly(4.9)
        assert len(replay.world.land.edits) == 1
        again += replay.fly(5)
        assert np.array_equal(replay.heights(), dug)
        assert (
            max(
                np.linalg.norm(np.subtract(a.position, b.position))
                for a, b in zip(again, flown, strict=False)
            )
            < 4
        )
        assert (
            max(abs((a.heading - b.heading + 180) % 360 - 180) for a, b in zip(again, flown, strict=False))
            < 0.9
        )
    assert "exists" in session.type("record mine")
    assert "Recording" in session.type("record mine.pth overwrite")


def test_keys_dropped_one_at_a_time(session):
    session.type("record few; goto 100 200 900 10 -5; key; goto 900 200 800 90; key 6; goto 900 900; key")
    Path("few.pth").write_text("came meanwhile")
    assert "exists" in session.type("stop") and "Saved" in session.type("stop other")
    keys = read_path(Path("other.pth")).keys
    assert keys[:2] == [Key(0, (100, 200, 900), 10, -5), Key(6, (900, 200, 800), 90, -15)] and len(keys) == 3


def test_a_path_holds_events_and_no_commands():
    Path("a.pth").write_text("keys: [{t: 0, at: [0, 0, 9]}]\nevents: [{t: 1, save: x}]")
    with pytest.raises(UserError, match="line 2: 'save' is not known here"):
        read_path(Path("a.pth"))


def test_the_camera_comes_out_on_top_of_raised_ground_unless_noclip(session):
    session.pilot.take_over(Pose((1500, 1500, 500)))
    session.type("raise 1500 1500 300 900")
    session.pilot.step(0.01, Controls(), noclip=True)
    assert session.pilot.pose.position[2] == 500
    assert session.fly(0.1)[0].position[2] > height_at(session.world.land, 1500, 1500)


def test_marking_a_view_does_not_cost_the_flight(session):
    session.type("record mine")
    session.fly(2, forward=1)
    session.type("key")
    end = session.fly(2, forward=1, turn=1)[-1]
    assert "mine-flown.pth" in session.type("stop")
    flown = read_path(Path("mine-flown.pth"))
    assert flown.duration == pytest.approx(4, abs=0.1) and flown.keys[-1].at == pytest.approx(
        end.position, abs=0.01
    )


def test_walk_and_fly_and_what_goto_and_record_do_on_foot(session):
    for line, is_on_foot in [
        ("walk", True),
        ("goto 900 900; record mine; free; stop", True),
        ("goto 900 900 700", False),
        ("walk; fly", False),
    ]:
        session.type(line)
        x, y, z = session.fly(4)[-1].position
        assert session.pilot.on_foot == is_on_foot and not session.pilot.on_path
        assert (z - session.world.land.ground(np.array([x]), np.array([y]))[0] < 2) == is_on_foot
