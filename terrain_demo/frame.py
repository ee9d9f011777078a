"""The order of one frame. The window, `shot` and `bench` all run this."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from terrain_demo.geometry import Floats32, Pose, View
from terrain_demo.gl.context import Context
from terrain_demo.gl.renderer import Renderer
from terrain_demo.scene.daylight import daylight
from terrain_demo.scene.draw_list import DrawList
from terrain_demo.scene.materials import read_materials
from terrain_demo.scene.overlay import Panel, statistics_panel
from terrain_demo.scene.quality import QUALITIES
from terrain_demo.scene.scene import Progress, Scene
from terrain_demo.scene.statistics import Statistics
from terrain_demo.settings import Settings
from terrain_demo.world.world import World

_PAGES_A_SECOND, _MOST_PAGES = 100, 10


@dataclass(frozen=True)
class Report:
    draw_list: DrawList
    settled: bool  # nothing in sight is waiting for a finer tile
    loading_seconds: float  # spent waiting for tiles
    cpu_seconds: float  # our own work before the driver's, loading left out
    draw_calls: int


class Frame:
    def __init__(self, context: Context, world: World, settings: Settings) -> None:
        self._settings, self._materials = settings, read_materials()
        self._light, quality = daylight(settings.time_of_day), QUALITIES[settings.quality]
        self.renderer = Renderer(context, settings, quality, self._light)
        self._quality = replace(quality, page_slots=self.renderer.pages.slots)
        self.statistics = Statistics(settings)
        self._begin(world)

    def close(self) -> None:
        self.scene.close()
        self.renderer.close()

    def change_world(self, world: World) -> None:
        self.scene.close()
        self._begin(world)

    def _begin(self, world: World) -> None:
        self.land = world.land
        self.scene = Scene(world, self._materials, self._light.sun, self._quality, self._settings)
        self.renderer.begin_scene(self.scene.props, self._materials["ground"])

    def draw(
        self,
        pose: Pose,
        size: tuple[int, int],
        patience: float,
        seconds: float = 0.0,
        panels: Sequence[Panel] = (),
    ) -> Report:
        """`patience` is how many seconds to wait for tiles. With math.inf the frame is settled.

        `seconds` is the time that ripples and clouds have had to drift.
        """
        view = View(pose, size, self._settings.fov, self.scene.far)
        started = time.perf_counter()
        in_flight = patience == 0
        progress = self.scene.advance(view, self._pages_a_frame() if in_flight else 0, in_flight)

        chosen = time.perf_counter()
        self._paint(progress)
        while not progress.settled and (time.perf_counter() - chosen < patience or not progress.can_draw):
            progress = self.scene.advance(view, _MOST_PAGES, in_flight=False)
            self._paint(progress)
            self.renderer.finish()
        if not (progress.settled or in_flight):  # what stands in for the rest gets its pages too
            self._paint(self.scene.advance(view, _MOST_PAGES, in_flight=True))
        loading = time.perf_counter() - chosen

        draw_list = self.scene.draw_list(view)
        if self._settings.draw_stats:
            panels = [*panels, statistics_panel(self.statistics, draw_list.triangles)]
        cpu = time.perf_counter() - started - loading
        self.renderer.draw(draw_list, self.land, seconds, list(panels))
        return Report(draw_list, progress.settled, loading, cpu, self.renderer.device.draw_calls)

    def depth(self, report: Report) -> Floats32:
        """Of the frame just drawn."""
        return self.renderer.depth(report.draw_list, self.land)

    def _pages_a_frame(self) -> int:
        """Few enough that painting them does not show as a hitch."""
        fps = self.statistics.recent.fps
        return min(max(round(_PAGES_A_SECOND / fps), 2), _MOST_PAGES) if fps else _MOST_PAGES

    def _paint(self, progress: Progress) -> None:
        self.renderer.paint(progress.pages, self.land, self._materials["ground"])
