"""The order of one frame. The window, `shot`, `video` and `bench` all run this."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

from terrain_demo.base.geometry import Colours, Floats32, Pose, View
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import FlightPath
from terrain_demo.effects import debug_views
from terrain_demo.effects.builder import EffectBuilder
from terrain_demo.effects.daylight import daylight
from terrain_demo.hud.canvas import Canvas, Overlay
from terrain_demo.hud.instruments import Instruments
from terrain_demo.hud.names import Names
from terrain_demo.hud.statistics import Statistics
from terrain_demo.quality import QUALITIES
from terrain_demo.render.gl.context import Context
from terrain_demo.render.renderer import Renderer
from terrain_demo.scene import Progress, Scene
from terrain_demo.settings import Settings
from terrain_demo.visibility.draw_list import DrawList
from terrain_demo.world.visitor import Visitor
from terrain_demo.world.world import World

_PAGES_A_SECOND, _MAX_PAGES = 100, 10
_FROZEN_NEAR_PLANE = 1.0


@dataclass
class FrameReport:
    draw_list: DrawList
    settled: bool  # nothing in sight is waiting for a finer tile or texture
    loading_seconds: float  # spent waiting for those
    cpu_seconds: float  # our own work before the driver's, loading left out
    draw_calls: int
    texture_loads: int  # a frame that waits may take several turns at loading; this is the most in one
    texture_seconds: float


class Engine:
    def __init__(self, context: Context, world: World, settings: Settings) -> None:
        self._context, self._settings = context, settings
        self.statistics = Statistics(settings)
        self.path: FlightPath | None = None
        self._frozen: Pose | None = None
        self._built_with: object = None
        self._build(world)

    def close(self) -> None:
        self._parts.close()

    def change_world(self, world: World) -> None:
        self.close()
        self._frozen = self._frozen if world.given == self.world.given else None
        self._built_with = None  # so that if this fails, the next frame builds again
        self._build(world)

    def _build(self, world: World) -> None:
        settings = self._settings
        self.world, self.land = world, world.land
        light, quality = daylight(settings.time_of_day), QUALITIES[settings.quality]
        quality = replace(
            quality, page_slots=min(quality.page_slots, self._context.info["GL_MAX_ARRAY_TEXTURE_LAYERS"])
        )
        with ExitStack() as parts:
            self.scene = scene = parts.enter_context(closing(Scene(world, light.sun, quality, settings)))
            self.renderer = parts.enter_context(
                closing(Renderer(self._context, scene, settings, quality, light))
            )
            self.textures = self.renderer.cache
            self.textures.update(scene.page_requests())  # to be decoded while the first tiles are made
            self._effects = EffectBuilder(world, scene, light, settings)
            self._instruments = Instruments(world, scene, self.textures, self.statistics, settings)
            self._parts, self._built_with = parts.pop_all(), settings.those_needing("scene")

    def follow_settings(self) -> None:
        if self._settings.those_needing("scene") != self._built_with:
            self.change_world(self.world)

    def follow(self, flight: Flight, seconds: float) -> Pose:
        """Bring a path's events up to a time, and show it on the map. Returns the camera's pose then."""
        self.path = path = flight.path
        self.world.history.play(path.events, seconds % path.duration if path.loop else seconds)
        return flight.pose(seconds)

    def draw_settled(
        self,
        pose: Pose,
        size: tuple[int, int],
        seconds: float = 0.0,
        overlays: Sequence[Overlay] = (),
        visitors: Sequence[Visitor] = (),
        while_waiting: Callable[[], None] = lambda: None,
    ) -> FrameReport:
        """Wait for all of a view's detail, and draw it. The picture depends only on the view and the time."""
        return self._draw(pose, size, math.inf, seconds, overlays, visitors, while_waiting)

    def draw_live(
        self,
        pose: Pose,
        size: tuple[int, int],
        seconds: float = 0.0,
        overlays: Sequence[Overlay] = (),
        visitors: Sequence[Visitor] = (),
        timeout: float = 0.0,
    ) -> FrameReport:
        """Draw a view with whatever detail has arrived, after waiting up to `timeout` seconds for more."""
        return self._draw(pose, size, timeout, seconds, overlays, visitors)

    @property
    def view_distance(self) -> float:
        return self.scene.far

    @property
    def tile_count(self) -> int:
        return len(self.scene.tree.rows)

    @property
    def renderer_name(self) -> str:
        return self.renderer.name

    @property
    def max_size(self) -> int:
        """The most pixels a side that this OpenGL can draw."""
        return int(self._context.info["GL_MAX_RENDERBUFFER_SIZE"])

    def finish(self) -> None:
        """Wait until the GPU has drawn all that was asked for."""
        self.renderer.finish()

    def picture(self) -> Colours:
        """Return the last frame as RGB, shape (rows, columns, 3), top row first."""
        return self.renderer.picture()

    def _draw(
        self,
        pose: Pose,
        size: tuple[int, int],
        patience: float,
        seconds: float = 0.0,
        overlays: Sequence[Overlay] = (),
        visitors: Sequence[Visitor] = (),
        while_waiting: Callable[[], None] = lambda: None,
    ) -> FrameReport:
        """`patience` is how many seconds to wait for tiles. With math.inf the frame is settled.

        `seconds` is the time that ripples and clouds have had to drift.
        """
        self.follow_settings()
        settings, started = self._settings, time.perf_counter()
        view = View(pose, size, settings.fov, self.scene.far)
        self._frozen = (self._frozen or pose) if settings.freeze else None
        judge = replace(view, pose=self._frozen) if self._frozen else view

        report = self._prepare(judge, patience, while_waiting)
        while patience == math.inf and not report.settled:  # a flight left pages of coarse textures
            loading, report = report.loading_seconds, self._prepare(judge, patience, while_waiting)
            report.loading_seconds += loading
        if self._frozen:
            report.draw_list = replace(report.draw_list, view=view, near=_FROZEN_NEAR_PLANE)
        if settings.debug_view != "none":
            report.draw_list = debug_views.tinted(report.draw_list, self.scene, self.textures, settings)

        effects = self._effects.effects(view, judge, seconds)
        canvas, device = Canvas(size), self.renderer.device
        if visitors:
            report.draw_list, shown = self._effects.receive(visitors, report.draw_list, effects)
            overlays = [Names(shown, effects.mask), *overlays]
        for overlay in (
            *self._instruments.overlays(report.draw_list, self.path, device.draw_calls),
            *overlays,
        ):
            overlay.draw_on(canvas)
        report.cpu_seconds = time.perf_counter() - started - report.loading_seconds
        self.renderer.draw(report.draw_list, effects, canvas, seconds)
        report.draw_calls = device.draw_calls
        return report

    def wait_for_workers(self) -> None:
        """Even a settled frame may leave tiles and textures on their way."""
        wait([*self.scene.jobs, *self.textures.jobs])

    def depth(self, report: FrameReport) -> Floats32:
        """Of the frame just drawn."""
        return self.renderer.depth(report.draw_list)

    def _prepare(self, view: View, patience: float, while_waiting: Callable[[], None]) -> FrameReport:
        """Tiles, their pages, the draw list and its textures."""
        scene, textures, is_exact = self.scene, self.textures, patience == math.inf
        # Pages wait the few frames that their textures take, or they would all be painted twice.
        must_wait = not is_exact and textures.is_rising(scene.page_requests())
        in_flight, loads = patience == 0 or must_wait, [0]
        progress = scene.advance(view, self._pages_a_frame() if in_flight and not must_wait else 0, in_flight)

        def bake(progress: Progress) -> None:
            if progress.pages and is_exact:
                loads.append(textures.settle(scene.page_requests()))
            self.renderer.bake([scene.page_textures.graded(each, textures) for each in progress.pages])

        chosen = time.perf_counter()
        bake(progress)
        deadline = chosen if in_flight else chosen + patience
        while not progress.settled and (time.perf_counter() < deadline or not progress.can_draw):
            bake(progress := scene.advance(view, _MAX_PAGES, in_flight=False))
            self.renderer.finish()
            while_waiting()
        if not (progress.settled or in_flight):  # what stands in for the rest gets its pages too
            bake(scene.advance(view, _MAX_PAGES, in_flight=True))
        loading = time.perf_counter() - chosen

        draw_list = scene.draw_list(view)
        listed = time.perf_counter()
        loads.append(textures.update(draw_list.requests, is_exact))
        texture_seconds = time.perf_counter() - listed
        is_sharp = not textures.is_rising(draw_list.requests)
        if is_exact and not is_sharp:
            loads.append(textures.settle(draw_list.requests))
            loading, is_sharp = loading + time.perf_counter() - listed, True
        is_sharp &= not scene.page_textures.expire(textures, self._settings.texture_lod)
        return FrameReport(
            draw_list, progress.settled and is_sharp, loading, 0.0, 0, max(loads), texture_seconds
        )

    def _pages_a_frame(self) -> int:
        """Few enough that painting them does not show as a hitch."""
        fps = self.statistics.recent.fps
        return min(max(round(_PAGES_A_SECOND / fps), 2), _MAX_PAGES) if fps else _MAX_PAGES
