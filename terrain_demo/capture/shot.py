"""Draws one settled frame, and saves it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from terrain_demo.base.errors import counted, say
from terrain_demo.base.geometry import Colours, Floats32, Pose
from terrain_demo.base.outputs import write_output
from terrain_demo.base.pictures import write_picture
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.playhead import Playhead
from terrain_demo.terrain.heightfield import height_at

if TYPE_CHECKING:
    from terrain_demo.engine import Engine

_PROGRESS_EVERY = 15.0  # seconds


class Shot(NamedTuple):
    """One frame, top row first."""

    picture: Colours  # RGB, shape (rows, columns, 3)
    depth: Floats32 | None  # metres along the view axis, shape (rows, columns), if it was asked for


def draw_shot(
    engine: "Engine",
    camera: Pose | Flight,
    seconds: float,
    size: tuple[int, int],
    with_depth: bool,
    while_waiting: Callable[[], None],
) -> Shot:
    """Draw a view with all its detail, and say why if it cannot show the land.

    `seconds` is the time on the flight, and the time that clouds and ripples have had to drift.
    """
    engine.playhead = Playhead(seconds=seconds)
    pose = engine.follow(camera, seconds) if isinstance(camera, Flight) else camera
    ground = float(height_at(engine.land, *pose.position[:2]))
    due = time.monotonic() + _PROGRESS_EVERY

    def tell_progress() -> None:
        nonlocal due
        while_waiting()
        if time.monotonic() > due:
            due += _PROGRESS_EVERY
            say(f"still making the land: {counted(engine.tile_count, 'tile')} so far")

    report = engine.draw_settled(pose, size, seconds, while_waiting=tell_progress)
    if not report.draw_list.triangles:
        say(f"no land is in sight within VIEW_DISTANCE, which is {engine.view_distance:,.0f} m.")
    elif pose.position[2] < ground:
        say(f"the camera is under the ground, which is at {ground:.1f} m there.")
    return Shot(engine.picture(), engine.depth(report) if with_depth else None)


def write_shot(shot: Shot, picture_file: Path, depth_file: Path | None, overwrite: bool) -> None:
    """Save the picture in the format that its name asks for, and the depth as a .npy."""
    with write_output(picture_file, overwrite) as stream:
        write_picture(shot.picture, picture_file, stream)
    if depth_file and shot.depth is not None:
        with write_output(depth_file, overwrite) as stream:
            np.save(stream, shot.depth)
