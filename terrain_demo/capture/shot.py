"""One settled frame, to files."""

import math
from pathlib import Path

import numpy as np

from terrain_demo.files import replacing
from terrain_demo.frame import Frame
from terrain_demo.geometry import Pose
from terrain_demo.pictures import save_picture


def shoot(
    frame: Frame,
    pose: Pose,
    seconds: float,
    size: tuple[int, int],
    picture_file: Path,
    depth_file: Path | None,
) -> None:
    report = frame.draw(pose, size, patience=math.inf, seconds=seconds)
    save_picture(frame.renderer.picture(), picture_file)
    if depth_file:
        with replacing(depth_file) as stream:
            np.save(stream, frame.depth(report))
