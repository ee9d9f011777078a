"""The overlays that settings switch on."""

import numpy as np

from terrain_demo.geometry import View
from terrain_demo.overlay.canvas import WHITE, Colour, Overlay
from terrain_demo.overlay.graph import Graph
from terrain_demo.overlay.minimap import Minimap
from terrain_demo.overlay.panels import SWATCH, Panel, statistics_panel
from terrain_demo.scene.debug_views import legend
from terrain_demo.scene.draw_list import DrawList
from terrain_demo.scene.scene import Scene
from terrain_demo.scene.statistics import Statistics
from terrain_demo.settings import Settings
from terrain_demo.textures.cache import TextureCache
from terrain_demo.world.path import FlightPath
from terrain_demo.world.world import World


class Instruments:
    def __init__(
        self, world: World, scene: Scene, textures: TextureCache, statistics: Statistics, settings: Settings
    ) -> None:
        self._world, self._scene, self._textures = world, scene, textures
        self._statistics, self._settings = statistics, settings
        self._map: Minimap | None = None

    def overlays(self, draw_list: DrawList, path: FlightPath | None, draw_calls: int) -> list[Overlay]:
        settings, shown = self._settings, list[Overlay]()
        if settings.draw_stats:
            shown.append(statistics_panel(self._statistics, draw_list.triangles, self._place(draw_list.view)))
        if settings.draw_graph:
            shown.append(Graph(self._statistics.history, self._figures(draw_calls)))
        if settings.draw_map:
            if self._map:
                self._map.view = draw_list.view
            if not (self._map and self._map.is_current(path)):
                self._map = Minimap(self._world.land, path, draw_list.view)
            shown.append(self._map)
        if settings.debug_view != "none" and (entries := legend(draw_list, self._scene, settings)):
            lines = [
                (f"{SWATCH} {text}", (int(255 * r), int(255 * g), int(255 * b)))
                for text, (r, g, b) in entries
            ]
            shown.append(Panel("top left", lines))
        return shown

    def _place(self, view: View) -> list[tuple[str, Colour]]:
        if self._world.globe is None:
            return []
        latitude, longitude = np.ravel(self._world.globe.to_degrees(view.eye[:1], view.eye[1:2])).tolist()
        return [
            (f"latitude\t{abs(latitude):.5f}° {'NS'[latitude < 0]}", WHITE),
            (f"longitude\t{abs(longitude):.5f}° {'EW'[longitude < 0]}", WHITE),
            (f"height\t{view.eye[2] / self._world.height_scale:,.0f} m", WHITE),
        ]

    def _figures(self, draw_calls: int) -> dict[str, str]:
        tree = self._scene.tree
        return {
            "draw calls": str(draw_calls),
            "tiles drawn": f"{len(self._scene.drawn.rows)} of {len(tree.rows)}",
            "pages": f"{tree.page_slots - tree.free_pages} of {tree.page_slots}",
            "textures": f"{self._textures.bytes / 2**20:.0f} of {self._settings.texture_budget_mb:g} MB",
        }
