"""One settled frame, to files."""

import math
import time
from pathlib import Path

import numpy as np

from terrain_demo.base.outputs import write_output
from terrain_demo.errors import counted, say
from terrain_demo.frame import Frame
from terrain_demo.geometry import Pose
from terrain_demo.land.ground import height_at
from terrain_demo.pictures import write_picture

_PROGRESS_EVERY = 15.0  # seconds


def shoot(
    frame: Frame,
    pose: Pose,
    seconds: float,
    size: tuple[int, int],
    picture_file: Path,
    depth_file: Path | None,
    overwrite: bool,
) -> None:
    ground = float(height_at(frame.land, *pose.position[:2]))
    due = time.monotonic() + _PROGRESS_EVERY

    def tell_progress() -> None:
        nonlocal due
        if time.monotonic() > due:
            due += _PROGRESS_EVERY
            say(f"still making the land: {counted(len(frame.scene.tree.rows), 'tile')} so far")

    report = frame.draw(pose, size, math.inf, seconds, while_waiting=tell_progress)
    if not report.draw_list.triangles:
        say(f"no land is in sight within VIEW_DISTANCE, which is {frame.scene.far:,.0f} m.")
    elif pose.position[2] < ground:
        say(f"the camera is under the ground, which is at {ground:.1f} m there.")
    with write_output(picture_file, overwrite) as stream:
        write_picture(frame.renderer.picture(), picture_file, stream)
    if depth_file:
        with write_output(depth_file, overwrite) as stream:
            np.save(stream, frame.depth(report))
