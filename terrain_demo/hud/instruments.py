"""The overlays that settings switch on: statistics, the graph, the minimap and a debug view's legend."""

import time
from concurrent.futures import Future

import numpy as np

from terrain_demo.assets.textures.cache import TextureCache
from terrain_demo.base.background import in_background
from terrain_demo.base.geometry import View
from terrain_demo.base.units import height_text
from terrain_demo.camera.path import FlightPath
from terrain_demo.effects.debug_views import legend
from terrain_demo.hud.canvas import WHITE, Colour, Overlay
from terrain_demo.hud.credits import Credits
from terrain_demo.hud.graph import Graph
from terrain_demo.hud.legend import Contents, Legend
from terrain_demo.hud.minimap import Minimap
from terrain_demo.hud.panels import SWATCH, Panel, statistics_panel
from terrain_demo.hud.statistics import Statistics
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.visibility.draw_list import DrawList

_PANEL_SECONDS = 0.2  # figures that changed in every frame could not be read


class Instruments:
    """Builds each frame's overlays from the settings, and keeps the minimap between frames."""

    def __init__(
        self, scene: Scene, textures: TextureCache, statistics: Statistics, settings: Settings
    ) -> None:
        self._world, self._scene, self._textures = scene.world, scene, textures
        self._statistics, self._settings = statistics, settings
        self._legend = Legend(scene.colour_scale) if scene.colour_scale or scene.contours else None
        self._minimap: Minimap | None = None
        self._coming_map: Future[Minimap] | None = None
        self._panel: tuple[float, Panel] | None = None  # the statistics, and until when they are shown

    def overlays(
        self, draw_list: DrawList, path: FlightPath | None, draw_calls: int, scale: float, is_live: bool
    ) -> list[Overlay]:
        """Return the overlays that are switched on, in the order in which to draw them."""
        settings, shown = self._settings, list[Overlay]()
        if settings.credits and self._world.credits:
            shown.append(Credits(self._world.credits))
        if self._legend and settings.draw_legend and settings.debug_view == "none":
            is_foot_taken = settings.draw_map or bool(self._world.track)
            self._legend.contents = Contents(self._scene.contours, settings.units, is_foot_taken)
            shown.append(self._legend)
        if settings.draw_stats:
            if not (is_live and self._panel and time.monotonic() < self._panel[0]):
                more = [(f"render scale\t{scale:.0%}", WHITE)] if scale != 1 else []
                more += self._position_lines(draw_list.view)
                panel = statistics_panel(self._statistics, draw_list.triangles, more)
                self._panel = time.monotonic() + _PANEL_SECONDS, panel
            shown.append(self._panel[1])
        if settings.draw_graph:
            shown.append(Graph(self._statistics.history, self._figures(draw_list, draw_calls)))
        if settings.draw_map:
            if self._minimap:
                self._minimap.view = draw_list.view
            if not (self._minimap and self._minimap.is_current(path)):
                self._renew_minimap(path, draw_list.view, waits=not is_live)
            shown += [self._minimap] if self._minimap else []
        if settings.debug_view != "none" and (entries := legend(draw_list, self._scene.tree, settings)):
            lines = [
                (f"{SWATCH} {text}", (int(255 * r), int(255 * g), int(255 * b)))
                for text, (r, g, b) in entries
            ]
            shown.append(Panel("top left", lines))
        return shown

    def _renew_minimap(self, path: FlightPath | None, view: View, waits: bool) -> None:
        """Make the map on a thread, since it takes longer than a frame. The old one stays meanwhile."""
        if waits:
            self._minimap, self._coming_map = Minimap(self._world.land, path, view), None
        elif self._coming_map is None:
            self._coming_map = in_background(Minimap, self._world.land, path, view)
        elif self._coming_map.done():
            self._minimap, self._coming_map = self._coming_map.result(), None
            self._minimap.view = view

    def _position_lines(self, view: View) -> list[tuple[str, Colour]]:
        """Return lines for the camera's latitude, longitude and height, if the map is georeferenced."""
        if self._world.globe is None:
            return []
        latitude, longitude = np.ravel(self._world.globe.to_degrees(view.eye[:1], view.eye[1:2])).tolist()
        return [
            (f"latitude\t{abs(latitude):.5f}° {'NS'[latitude < 0]}", WHITE),
            (f"longitude\t{abs(longitude):.5f}° {'EW'[longitude < 0]}", WHITE),
            (f"height\t{height_text(view.eye[2] / self._world.height_scale, self._settings.units)}", WHITE),
        ]

    def _figures(self, draw_list: DrawList, draw_calls: int) -> dict[str, str]:
        """Return the labels and values that are listed under the graph."""
        tree = self._scene.tree
        return {
            "draw calls": str(draw_calls),
            "tiles drawn": f"{len(draw_list.tiles)} of {len(tree.by_key)}",
            "pages": f"{tree.page_slots - len(tree.free_pages)} of {tree.page_slots}",
            "textures": f"{self._textures.bytes / 2**20:.0f} of {self._settings.texture_budget_mb:g} MB",
        }
