"""The order of one frame. The window, `shot` and `bench` all run this."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from terrain_demo.geometry import Floats32, Pose, View
from terrain_demo.gl.context import Context
from terrain_demo.gl.renderer import Renderer
from terrain_demo.land.ground import Land
from terrain_demo.scene.daylight import daylight
from terrain_demo.scene.draw_list import DrawList
from terrain_demo.scene.materials import read_materials
from terrain_demo.scene.overlay import Panel, statistics_panel
from terrain_demo.scene.quality import QUALITIES
from terrain_demo.scene.scene import Scene
from terrain_demo.scene.statistics import Statistics
from terrain_demo.settings import Settings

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
    def __init__(self, context: Context, land: Land, settings: Settings) -> None:
        self.land, self._settings = land, settings
        self._materials = read_materials()
        quality = QUALITIES[settings.quality]
        self.renderer = Renderer(context, settings, quality, daylight(16.3))
        quality = replace(quality, page_slots=self.renderer.pages.slots)
        self.scene = Scene(land, self._far, self._materials, quality, settings)
        self.statistics = Statistics(settings)

    def close(self) -> None:
        self.scene.close()
        self.renderer.close()

    @property
    def _far(self) -> float:
        return self._settings.view_distance or self.land.view_distance

    def draw(
        self, pose: Pose, size: tuple[int, int], patience: float, panels: Sequence[Panel] = ()
    ) -> Report:
        """`patience` is how many seconds to wait for tiles. With math.inf the frame is settled."""
        view = View(pose, size, self._settings.fov, self._far)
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
        self.renderer.draw(draw_list, self.land, list(panels))
        return Report(draw_list, settled, loading, cpu, self.renderer.device.draw_calls)

    def depth(self, report: Report) -> Floats32:
        """Of the frame just drawn."""
        return self.renderer.depth(report.draw_list, self.land)

    def _take_in(self, most: int, block: bool) -> None:
        self.renderer.paint(self.scene.take_in(most, block), self.land, self._materials["ground"])
