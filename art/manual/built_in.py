"""Stills of the built-in world."""

from contextlib import closing

from PIL import Image

from art.manual.sheets import save
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.playhead import Playhead
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.world import open_world

PATHS = "Default", "Mountains", "Canyon", "Farm_Loop", "Castle"
_ON_FOOT = (-330, -170, 10), (-900, 870, 20), (4900, -1640, 270)  # x, y and heading
_FRAMES_OF_A_PATH = 6
_DAY_SECONDS = 12, 56, 92, 114, 126, 150
_ONLOOKER = Pose((-2500, -1500, 2200), 45, -25)


def stills() -> None:
    settings = Settings(draw_stats=False, quality="high")
    world = open_world(None, settings)
    flights = {name: Flight(path_for(world, name), world.land) for name in PATHS}
    with closing(Engine(offscreen_context(), world, settings)) as engine:

        def seen_from(pose: Pose, seconds: float = 0.0) -> Image.Image:
            engine.draw_settled(pose, settings.size, seconds)
            return Image.fromarray(engine.picture())

        on_foot = [
            Pose((x, y, float(height_at(world.land, x, y)) + 1.7), heading, -2) for x, y, heading in _ON_FOOT
        ]
        save("on-foot", list(map(seen_from, on_foot)), 3, 560)
        settings.labels = True
        save("labels", [seen_from(flights["Default"].pose(0))], 1, 960)
        settings.labels = "auto"
        poses = [
            flight.pose(flight.path.duration * index / _FRAMES_OF_A_PATH)
            for flight in flights.values()
            for index in range(_FRAMES_OF_A_PATH)
        ]
        save("paths", list(map(seen_from, poses)), 6, 256)

        day = Flight(path_for(world, "Dawn_to_Night"), world.land)
        save("light", [seen_from(engine.follow(day, each), each) for each in _DAY_SECONDS], 3, 480)
        engine.playhead = Playhead()

        views = []
        for name in ("lod", "error", "texture"):
            settings.set("DEBUG_VIEW", name)
            views.append(seen_from(poses[0]))
        settings.debug_view, settings.freeze, settings.draw_octree = "material", True, True
        seen_from(poses[0])
        save("debug-views", [*views, seen_from(_ONLOOKER)], 2, 600)
