"""The minimap: shaded relief, north up, with the flight path and the camera's field of view."""

import math

import numpy as np
from PIL import Image, ImageDraw

from terrain_demo.base.geometry import Floats, View
from terrain_demo.camera.path import FlightPath
from terrain_demo.hud.canvas import DARK, RED, WHITE, YELLOW, Canvas, Inset
from terrain_demo.terrain.biome import ARCTIC, DESERT
from terrain_demo.terrain.heightfield import Land

_SAMPLES, _PIXELS = 160, 480  # along one side: samples of the land, and pixels of the image
_SIDE_IN_LINES = 11  # its size on the screen, in lines of text
_GRASS, _FOREST, _ROCK, _SNOW, _WATER = (
    (128, 152, 92), (70, 108, 66), (158, 140, 116), (240, 242, 246), (64, 112, 160),
)  # fmt: skip
_OPEN_GROUND = {DESERT: (196, 148, 106), ARCTIC: (146, 140, 104)}


class Minimap:
    """A square map that is rendered once, and then drawn each frame with the camera at `view`."""

    def __init__(self, land: Land, path: FlightPath | None, view: View) -> None:
        """Render the whole of a bounded map or, on endless land, the area round the path or the camera."""
        self.path, self.view, self._land = path, view, land
        route = path.sample(np.linspace(0, path.duration, 600))[:, :2] if path else view.eye[None, :2]
        corners = np.array([(0, 0), np.subtract(land.samples, 1) * land.cell]) if land.samples else route
        self._middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
        self._side = float(np.ptp(corners, axis=0).max())
        if not land.samples:
            self._side = max(1.3 * self._side, view.far / 8)
            if not self.is_current(path):
                self._middle, self._side = view.eye[:2], view.far
        self._picture = self._shaded_relief().resize((_PIXELS, _PIXELS), Image.Resampling.BICUBIC)
        pen = ImageDraw.Draw(self._picture)
        pen.line((self._to_image(route) * _PIXELS).ravel().tolist(), YELLOW, 3, "curve")
        pen.rectangle(
            (0, 0, _PIXELS - 1, _PIXELS - 1), outline=DARK, width=6
        )  # or woods would run into woods

    def is_current(self, path: FlightPath | None) -> bool:
        """Return whether the map can be kept: it shows this path and, on endless land, the camera."""
        shows_camera = np.abs(self.view.eye[:2] - self._middle).max() < self._side / 2
        return path is self.path and bool(self._land.samples or shows_camera)

    def draw_on(self, canvas: Canvas) -> None:
        side = _SIDE_IN_LINES * canvas.line
        corner = np.array([canvas.line / 2, canvas.height - side - 4 * canvas.line])
        canvas.insets.append(Inset(self._picture, (corner[0], corner[1], side, side)))
        at, dot = corner + side * self._to_image(self.view.eye[:2]).clip(0, 1), max(canvas.line // 9, 1)
        half_angle = math.atan(self.view.half_extent[0])
        for turn in math.radians(self.view.pose.heading) + np.array([-half_angle, half_angle]):
            ray = at + np.outer(np.arange(2, 13) * dot, (math.sin(turn), -math.cos(turn)))
            canvas.boxes(np.column_stack([ray - dot / 2, np.full(ray.shape, dot)]), WHITE)
        for size, colour in ((4 * dot + 2, DARK), (4 * dot, RED)):
            canvas.box(at[0] - size / 2, at[1] - size / 2, size, size, colour)

    def _to_image(self, points: Floats) -> Floats:
        """Convert positions (..., 2) in metres to fractions of the image, from its top left corner."""
        return np.asarray((points - self._middle) / self._side * (1, -1) + 0.5)

    def _shaded_relief(self) -> Image.Image:
        """Return an image of the land, coloured by its cover and hillshaded from the north-west."""
        steps = ((np.arange(_SAMPLES) + 0.5) / _SAMPLES - 0.5) * self._side
        x, y = (each.ravel() for each in np.meshgrid(self._middle[0] + steps, self._middle[1] - steps))
        patch, climate = self._land.patch(x, y), self._land.climate
        colour = np.broadcast_to(np.array(_OPEN_GROUND.get(self._land.biome, _GRASS), float), (len(x), 3))
        for over, amount in (
            (_FOREST, patch.forest),
            (_ROCK, np.maximum((patch.height - climate.tree_line) / 200, patch.strata)),
            (_ROCK, 0.7 * patch.bare),
            (_SNOW, np.maximum((patch.height - climate.snow_line) / 200, patch.points["ice"])),
            (_WATER, 1.0 * (patch.water > 0)),
        ):
            colour = colour + (over - colour) * amount.clip(0, 1)[:, None]
        south, east = np.gradient(patch.height.reshape(_SAMPLES, -1))
        facing = (south + east).ravel()
        colour = colour * (1 + 0.4 * np.tanh(facing / (2 * facing.std() + 1e-6)))[:, None]
        if self._land.samples:
            east_end, north_end = np.subtract(self._land.samples, 1) * self._land.cell
            colour[(x < 0) | (y < 0) | (x > east_end) | (y > north_end)] = DARK
        return Image.fromarray(colour.clip(0, 255).astype(np.uint8).reshape(_SAMPLES, -1, 3))
