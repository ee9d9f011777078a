"""A path on foot, from open meadow into the built-in world's wood, first at a walk and then at a run.

It is walked afresh each time, so that it goes round the trunks wherever they now stand.

python -m benchmarks.on_foot FILE.pth
"""

import math
import sys
from pathlib import Path

import numpy as np

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.recorder import Recorder
from terrain_demo.camera.walker import EYE_HEIGHT, Walker
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import Land, height_at
from terrain_demo.world.collision.trunks import MAX_RADIUS, Trunks
from terrain_demo.world.world import open_world

WOOD, MEADOW = np.array([-950.0, 900.0]), np.array([-230.0, 210.0])
OPEN_METRES = 45  # before the wood's edge
WALKING_SECONDS, SECONDS, RATE = 6, 60, 30
LOOK_AHEAD = np.arange(1.0, 7.0, 0.5)  # metres


def write_walk(file: Path) -> str:
    """Write the path, and return a sentence about it."""
    world = open_world(None, Settings())
    x, y = start_of_walk(world.land)
    heading = math.degrees(math.atan2(*(WOOD - MEADOW))) % 360
    pose = Pose((x, y, float(height_at(world.land, x, y)) + EYE_HEIGHT), heading)
    walker, trunks, recorder = Walker(pose, world.solids), Trunks(world.land), Recorder(file.name, pose, ())
    for frame in range(SECONDS * RATE):
        side = sidestep(walker.pose, trunks)
        controls = Controls(strafe=side, forward=1, fast=frame > WALKING_SECONDS * RATE)
        recorder.step(1 / RATE, walker.step(1 / RATE, controls, trunks=trunks), (), on_foot=True)
    return recorder.save(file)


def start_of_walk(land: Land) -> list[float]:
    """Return x and y of a place in the open, on the line from the meadow to the middle of the wood."""
    line = np.linspace(WOOD, MEADOW, round(math.dist(WOOD, MEADOW)))  # a point for each metre
    is_open = land.patch(*line.T).forest < 0.3
    ends_meadow = np.convolve(is_open, np.ones(OPEN_METRES))[: len(line)] == OPEN_METRES
    return list(map(float, line[ends_meadow.argmax()]))


def sidestep(pose: Pose, trunks: Trunks) -> float:
    """Return the strafe control that gives the next trunk ahead a wide berth."""
    right, _, forward = pose.axes()
    for x, y, z in (pose.position + LOOK_AHEAD[:, None] * forward).tolist():
        if aside := float(np.subtract(trunks.push_out(x, y, z, MAX_RADIUS), (x, y)) @ right[:2]):
            return math.copysign(0.3, aside)
    return 0.0


if __name__ == "__main__":
    print(write_walk(Path(sys.argv[1])))
