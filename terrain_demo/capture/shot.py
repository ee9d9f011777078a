"""One settled frame, to files."""

import time
from pathlib import Path

import numpy as np

from terrain_demo.base.errors import counted, say
from terrain_demo.base.geometry import Pose
from terrain_demo.base.outputs import write_output
from terrain_demo.base.pictures import write_picture
from terrain_demo.engine import Engine
from terrain_demo.terrain.heightfield import height_at

_PROGRESS_EVERY = 15.0  # seconds


def shoot(
    engine: Engine,
    pose: Pose,
    seconds: float,
    size: tuple[int, int],
    picture_file: Path,
    depth_file: Path | None,
    overwrite: bool,
) -> None:
    ground = float(height_at(engine.land, *pose.position[:2]))
    due = time.monotonic() + _PROGRESS_EVERY

    def tell_progress() -> None:
        nonlocal due
        if time.monotonic() > due:
            due += _PROGRESS_EVERY
            say(f"still making the land: {counted(engine.tile_count, 'tile')} so far")

    report = engine.draw_settled(pose, size, seconds, while_waiting=tell_progress)
    if not report.draw_list.triangles:
        say(f"no land is in sight within VIEW_DISTANCE, which is {engine.view_distance:,.0f} m.")
    elif pose.position[2] < ground:
        say(f"the camera is under the ground, which is at {ground:.1f} m there.")
    with write_output(picture_file, overwrite) as stream:
        write_picture(engine.picture(), picture_file, stream)
    if depth_file:
        with write_output(depth_file, overwrite) as stream:
            np.save(stream, engine.depth(report))
