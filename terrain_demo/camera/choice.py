"""Choosing the path that a name means over a world: a .pth file, a track to follow, or a planned tour."""

from pathlib import Path

from terrain_demo.camera.path import FlightPath
from terrain_demo.camera.path_file import read_path
from terrain_demo.camera.route.brief import Brief
from terrain_demo.camera.route.planner import plan_route
from terrain_demo.camera.tour.planner import plan_tour
from terrain_demo.settings import DEFAULT_PATH, Settings
from terrain_demo.world.flight_files import find_path, is_shipped
from terrain_demo.world.tracks.formats import is_track
from terrain_demo.world.world import World

_MAX_PROP_HEIGHT = 100.0  # metres; a tour is not spoilt to clear anything taller


def tour_of(world: World) -> FlightPath:
    """Plan a world's tour, which opens on its focus and is as high as its tallest prop."""
    tallest = max((float(prop.high[2] - prop.origin[2]) for prop in world.props), default=0.0)
    return plan_tour(
        world.land, world.bounds, world.observer.latitude, world.focus, min(tallest, _MAX_PROP_HEIGHT)
    )


def path_for(
    world: World, name: str = DEFAULT_PATH, folder: Path = Path(), brief: Brief | None = None
) -> FlightPath:
    """Return the path of that name. The default means the world's own, since our tour suits no other land.

    A track's flight is planned for `brief`.
    """
    file = find_path(name, folder)
    if file.name == DEFAULT_PATH and is_shipped(file):
        if world.own_path is None:
            return tour_of(world)
        file = world.own_path
    if is_track(file):
        track = world.track if world.track and _is_same(world.track.file, file) else world.load_track(file)
        return plan_route(track, world, brief or Brief())
    # The built-in paths were laid over the land before any HEIGHT_SCALE.
    return read_path(file, world.height_scale if world.is_procedural and is_shipped(file) else 1.0)


def chosen_path(world: World, settings: Settings) -> FlightPath:
    """Return the path that the settings name, for the size of picture that they give."""
    return path_for(world, settings.path, settings.path_folder, Brief.of(settings))


def _is_same(one: Path, other: Path) -> bool:
    return one.resolve() == other.resolve()
