import numpy as np

from terrain_demo.base.geometry import Pose

BARE = {"v_shading": False, "texture_0": False, "fog": False, "draw_sky": False}
BARE_OPTIONS = " ".join(f"--set {name.upper()}=0" for name in BARE) + " --set QUALITY=low"


class Camera:
    """Draws settled frames, and keeps the last one's report."""

    def __init__(self, engine, settings):
        self.engine, self.settings = engine, settings

    def draw(self, pose, live=False):
        if not isinstance(pose, Pose):
            pose = Pose(pose[:3], *pose[3:])
        draw = self.engine.draw_live if live else self.engine.draw_settled
        self.report = draw(pose, self.settings.size)
        self.view = self.report.draw_list.view
        return self.report

    def picture(self, pose, live=False):
        self.draw(pose, live)
        return self.engine.picture().astype(int)

    def depth(self, pose, live=False):
        return self.engine.depth(self.draw(pose, live))


def holes(depth, view, land):
    """Pixels of background whose rays must meet the map, as they sink below all of it while over it."""
    rows, columns = np.nonzero(np.isinf(depth))
    right, up = (columns + 0.5 - view.size[0] / 2) / view.focal, (view.size[1] / 2 - rows - 0.5) / view.focal
    rays = np.column_stack([right, up, np.ones(len(rows))]) @ view.axes
    rays = rays[rays[:, 2] < -1e-6]
    floor = land.heights(np.arange(land.samples[0]), np.arange(land.samples[1])[:, None]).min()
    ends = view.eye[:2] + rays[:, :2] * ((floor - view.eye[2]) / rays[:, 2:])
    extent = (np.array(land.samples) - 1) * land.cell
    return int(((ends > 0.005 * extent) & (ends < 0.995 * extent)).all(axis=1).sum())
