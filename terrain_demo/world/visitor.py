"""Another player in a shared flight."""

from typing import NamedTuple

from terrain_demo.geometry import Pose


class Visitor(NamedTuple):
    number: int
    name: str
    pose: Pose
