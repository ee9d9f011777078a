"""Renders the manual's pictures of the built-in world: python -m art.manual"""

from contextlib import closing

from PIL import Image

from terrain_demo.base.folders import SHIPPED
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

STILLS = {
    "castle": ("Default", 0),
    "mountains": ("Mountains", 75),
    "canyon": ("Canyon", 157),
    "farm": ("Farm_Loop", 0),
}
PATHS = "Default", "Mountains", "Canyon", "Farm_Loop", "Castle"
_FRAMES_OF_A_PATH = 6
_DAY_SECONDS = 12, 56, 92, 114, 126, 150
_ONLOOKER = Pose((-2500, -1500, 2200), 45, -25)


def save(name: str, pictures: list[Image.Image], columns: int, width: int) -> None:
    height = width * 9 // 16
    sheet = Image.new("RGB", (columns * width, len(pictures) // columns * height))
    for index, picture in enumerate(pictures):
        row, column = divmod(index, columns)
        sheet.paste(picture.resize((width, height), Image.Resampling.LANCZOS), (column * width, row * height))
    sheet.save(SHIPPED / "docs" / "pictures" / f"{name}.jpg", quality=86, optimize=True)


def main() -> None:
    settings = Settings(draw_stats=False, quality="high")
    world = open_world(None, settings)
    flights = {name: Flight(path_for(world, name), world.land) for name in PATHS}
    with closing(Engine(offscreen_context(), world, settings)) as engine:

        def seen_from(pose: Pose, seconds: float = 0.0) -> Image.Image:
            engine.draw_settled(pose, settings.size, seconds)
            return Image.fromarray(engine.picture())

        for name, (path, seconds) in STILLS.items():
            save(name, [seen_from(flights[path].pose(seconds))], 1, settings.size[0])
        poses = [
            flight.pose(flight.path.duration * index / _FRAMES_OF_A_PATH)
            for flight in flights.values()
            for index in range(_FRAMES_OF_A_PATH)
        ]
        save("paths", list(map(seen_from, poses)), 3, 400)

        day = Flight(path_for(world, "Dawn_to_Night"), world.land)
        save("light", [seen_from(engine.follow(day, each), each) for each in _DAY_SECONDS], 3, 480)
        engine.path = None

        views = []
        for name in ("lod", "error", "texture"):
            settings.set("DEBUG_VIEW", name)
            views.append(seen_from(poses[0]))
        settings.debug_view, settings.freeze, settings.draw_octree = "material", True, True
        seen_from(poses[0])
        save("debug-views", [*views, seen_from(_ONLOOKER)], 2, 720)


if __name__ == "__main__":
    main()
