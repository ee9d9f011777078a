"""The keywords that aim a still, and the settings under which what it is aimed at can be seen."""

import math
from copy import copy
from typing import NamedTuple

import numpy as np

from terrain_demo.api import values
from terrain_demo.api.keywords import parsed
from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.framing import Framing, framed_pose, map_points, point_on
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import conditions_at
from terrain_demo.world.location import camera_pose
from terrain_demo.world.world import World

_SPARE_DISTANCE = 2.0  # times the furthest ground that must show, since haze closes in before the far limit
_HAZY_DISTANCE = 60_000.0  # metres


class Aim(NamedTuple):
    """The ways to say what a still shows, as they were given."""

    camera: object = None
    at: object = None
    look_at: object = None
    fit: bool = False
    heading: object = None
    distance: object = None

    @property
    def is_framed(self) -> bool:
        return self.look_at is not None or self.fit

    def check(self) -> None:
        """Refuse options that do not go together."""
        given = {"camera": self.camera, "at": self.at, "look_at": self.look_at, "fit": self.fit or None}
        if len(names := [name for name, value in given.items() if value is not None]) > 1:
            raise UserError(f"`{names[0]}` and `{names[1]}` each give the view. Give only one.")
        if self.distance is not None and self.look_at is None:
            raise UserError("--distance goes with --look-at.")
        if self.heading is not None and not self.is_framed:
            raise UserError("--heading goes with --look-at or --fit.")

    def framed(self, world: World, settings: Settings) -> tuple[Pose, Settings]:
        """Return the pose for `look_at` or `fit`, and settings under which nothing else hides the subject."""
        heading = None if self.heading is None else parsed("heading", self.heading, values.number) % 360
        distance = None if self.distance is None else parsed("distance", self.distance, values.step)
        point = None if self.fit else _point(world, parsed("look_at", self.look_at, values.point))
        conditions = conditions_at(settings, world.observer, 0.0)
        framing = Framing(point, heading, distance)
        pose = framed_pose(world, framing, settings.size, settings.fov, conditions.key_light)
        subject, settings = np.array([point]) if point else map_points(world), copy(settings)
        needed = _SPARE_DISTANCE * float(np.linalg.norm(subject - pose.position, axis=1).max())
        if settings.view_distance is None and needed > world.land.view_distance:
            settings.view_distance = float(math.ceil(needed))
        if self.fit and "FOG" not in settings.asked and needed > _HAZY_DISTANCE:
            settings.fog = False
        if settings.weather == Settings().weather and "WEATHER" not in settings.asked:
            from terrain_demo.render.light.sky_block import cloud_layer

            if max(pose.position[2], subject[:, 2].max()) > cloud_layer(conditions, world.site)[0]:
                settings.weather = "clear"
        return pose, settings


def _point(world: World, words: list[str]) -> tuple[float, float, float]:
    """Return X and Y, read as a camera's are, on the ground unless a height follows them."""
    x, y, z = camera_pose(world, [*words, "0"][:3]).position
    if world.land.samples and not ((world.bounds[0] <= (x, y)) & (world.bounds[1] >= (x, y))).all():
        east, north = world.bounds[1]
        raise UserError(f"{','.join(words[:2])} is not on this map, which is {east:,.0f} by {north:,.0f} m.")
    return (x, y, z) if len(words) == 3 else point_on(world, x, y)
