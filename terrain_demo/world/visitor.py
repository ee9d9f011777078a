"""Another player in a shared flight."""

from typing import NamedTuple

from terrain_demo.base.geometry import Pose


class Visitor(NamedTuple):
    """Another player's number on the server, name and current pose."""

    number: int
    name: str
    pose: Pose
