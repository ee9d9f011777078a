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
from terrain_demo.scene.scene import Scene
from terrain_demo.scene.statistics import Statistics
from terrain_demo.settings import Settings
from terrain_demo.world.world import World

_PAGES_A_FRAME = 6  # in flight, where a steady frame rate counts for most
_PAGES_AT_ONCE = 32  # while a picture is being waited for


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
        self.renderer.begin_scene(self.scene.props)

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
        self._take_in(_PAGES_A_FRAME, block=False)
        started = time.perf_counter()
        settled = self.scene.choose(view, look_round=patience == 0)

        chosen = time.perf_counter()
        while not settled and (time.perf_counter() - chosen < patience or not self.scene.can_draw):
            self._take_in(_PAGES_AT_ONCE, block=True)
            self.renderer.finish()
            settled = self.scene.choose(view, look_round=False)
        loading = time.perf_counter() - chosen

        draw_list = self.scene.draw_list(view)
        if self._settings.draw_stats:
            panels = [*panels, statistics_panel(self.statistics, draw_list.triangles)]
        cpu = time.perf_counter() - started - loading
        self.renderer.draw(draw_list, self.land, seconds, list(panels))
        return Report(draw_list, settled, loading, cpu, self.renderer.device.draw_calls)

    def depth(self, report: Report) -> Floats32:
        """Of the frame just drawn."""
        return self.renderer.depth(report.draw_list, self.land)

    def _take_in(self, most: int, block: bool) -> None:
        self.renderer.paint(self.scene.take_in(most, block), self.land, self._materials["ground"])
