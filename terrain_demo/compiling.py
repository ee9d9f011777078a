"""Compiling every kernel at once, the first time that the program is run after an install.

`python -m terrain_demo.compiling` does it ahead of time, as `scripts/run` does when it sets up.
"""

import math
from functools import cache

import numpy as np

from terrain_demo.base.geometry import Pose, View
from terrain_demo.base.progress import progress_bar
from terrain_demo.quality import QUALITIES
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.world import World


@cache
def compile_kernels() -> None:
    """Take a tiny scene through a frame. With the machine code on disk already, that only loads it."""
    world, settings = World.of_map(Heightmap(np.zeros((9, 9), np.float32), (1.0, 1.0))), Settings(lod="off")
    scene = Scene(world, (0.0, 0.6, 0.8), QUALITIES["low"], settings, settings)
    view = View(Pose((4.0, 4.0, 99.0), 0, -90), (16, 9), 60.0, scene.far)
    with progress_bar("compiling, which is needed once", 4, "steps") as bar:
        for settings.lod in ("off", "error"):
            while (status := scene.stream(selection := scene.select(view, False), None, 9)) and not (
                status.full_detail and status.is_exact
            ):
                scene.workers.wait(1)
                scene.update(math.inf, False)
            bar.update()
        scene.cull(selection)
        bar.update()
        world.history.add([Edit("crater", 4, 4, 1, 1)])
        scene.update(math.inf, False)
        bar.update()
    scene.workers.close()


if __name__ == "__main__":
    compile_kernels()
