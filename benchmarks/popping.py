"""How much the level of detail changes the picture from one frame to the next, on a walk into a wood.

Each frame is drawn twice from the same eye: with the last frame's detail, and with its own. So motion is left
out, and what differs is what pops. The sheet has the frames that differ most, each with its difference.
"""

import argparse
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.on_foot import write_walk
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

SIZE, BLOCK, MARGIN = (480, 272), 8, 16  # pixels; the last frustum's outline is drawn within the margin
WORST = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--quality", default="medium")
    parser.add_argument("--seconds", type=float, nargs=2, default=(8, 18), help="of the walk: from, and to")
    parser.add_argument("--rate", type=float, default=10, help="frames a second")
    arguments = parser.parse_args()
    settings = Settings(draw_stats=False, quality=arguments.quality, cull=False)
    world = open_world(None, settings)
    with tempfile.TemporaryDirectory() as folder:
        write_walk(file := Path(folder, "On_Foot.pth"))
        flight = Flight(path_for(world, str(file)), world.land)
    frames = []
    with closing(Engine(offscreen_context(), world, settings)) as engine:
        for seconds in np.arange(*arguments.seconds, 1 / arguments.rate).tolist():
            pictures = []
            for freezes in (True, False):  # FREEZE keeps the detail of the pose at which it is first seen
                settings.freeze = freezes
                engine.draw_settled(flight.pose(seconds), SIZE, seconds)
                pictures.append(engine.picture().astype(float))
            settings.freeze = True
            engine.draw_settled(flight.pose(seconds), SIZE, seconds)
            change = (pictures[1] - pictures[0])[MARGIN:-MARGIN, MARGIN:-MARGIN]
            blocks = change.reshape(len(change) // BLOCK, BLOCK, -1, BLOCK, 3).mean(axis=(1, 3))
            frames.append(
                (float(np.abs(blocks).max()), seconds, pictures[1], np.abs(pictures[1] - pictures[0]))
            )
    steps = [frame[0] for frame in frames[1:]]
    print(f"Greatest change of any {BLOCK} x {BLOCK} pixels, of 255:", end=" ")
    print(f"median {np.median(steps):.0f}, worst {max(steps):.0f}")
    worst = sorted(frames, key=lambda frame: -frame[0])[:WORST]
    sheet = np.vstack([np.hstack([picture, 4 * change]) for _, _, picture, change in worst])
    Image.fromarray(sheet.clip(0, 255).astype(np.uint8)).save(arguments.output)


if __name__ == "__main__":
    main()
