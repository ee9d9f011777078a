"""One frame, in order: update, select, stream, cull, draw. Every picture is made here.

There are two modes. A *settled* frame waits until nothing in sight lacks detail, so it depends only on its
view. A *live* frame never waits: it draws what has arrived, and spends a fixed budget on loading more.

`engine_state.py` has what lasts from one frame to the next.
"""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from terrain_demo.base.geometry import Pose, View
from terrain_demo.base.stopwatch import Stopwatch
from terrain_demo.effects import debug_views
from terrain_demo.engine_state import EngineState
from terrain_demo.engine_state import FrameReport as FrameReport
from terrain_demo.hud.canvas import Canvas, Overlay
from terrain_demo.hud.font_choice import given_fonts
from terrain_demo.hud.names import Names
from terrain_demo.labels.labeller import Moment
from terrain_demo.lod.selection import LodSelection
from terrain_demo.lod.streaming import StreamStatus
from terrain_demo.scene import Ahead
from terrain_demo.scene_loader import LoadedScene
from terrain_demo.sky.conditions import Conditions, conditions_at
from terrain_demo.world.visitor import Visitor

_FROZEN_NEAR_PLANE = 1.0  # metres
_WAIT_SECONDS = 0.05  # for a worker, before looking round again


class Budget(NamedTuple):
    """What one pass of loading may spend."""

    seconds: float  # on taking in finished tiles and meshes
    pages: int  # to bake


_UNHURRIED = Budget(math.inf, 10)


class Engine(EngineState):
    """Draws frames of a world into a framebuffer of its own, following the settings as they change."""

    def draw_settled(
        self,
        pose: Pose,
        size: tuple[int, int],
        seconds: float = 0.0,
        overlays: Sequence[Overlay] = (),
        visitors: Sequence[Visitor] = (),
        while_waiting: Callable[[], None] = lambda: None,
        conditions: Conditions | None = None,
        samples: int = 1,
        is_timed: bool = False,
    ) -> FrameReport:
        """Wait for all of a view's detail, and draw it. `seconds` is the time that clouds have drifted.

        The world is drawn with `samples` pixels along each side of one of the picture's. A frame that
        `is_timed` is a timedemo's, and has no labels unless they were asked for.
        """
        started, loaded, loads = time.perf_counter(), self._loader.finish(), 0
        view, lod_view = self._views(loaded, pose, size, samples * (self._settings.render_scale or 1.0))
        self.conditions = self._conditions_at(seconds, conditions)
        while True:
            clock = Stopwatch()  # only the last pass counts as the frame's own work
            selection, status = self._load(loaded, lod_view, None, _UNHURRIED, clock)
            if status.full_detail and status.is_exact and not status.pages:
                report = self._cull(loaded, selection, status, clock, is_live=False)
                loads = max(loads, report.texture_loads)
                if report.settled:
                    break
                loads = max(loads, loaded.resources.settle_textures(report.draw_list.requests))
            elif not status.pages:
                loaded.scene.wait(_WAIT_SECONDS)
            while_waiting()
        report.loading_seconds, report.texture_loads = clock.started - started, loads
        moment = Moment(
            seconds, False, self.playhead.flight_through(pose, seconds), self.playhead.pace, is_timed
        )
        self._draw(loaded, report, view, size, moment, overlays, visitors, clock, is_live=False)
        return report

    def prefetch(self, pose: Pose, size: tuple[int, int], seconds: float, samples: int) -> None:
        """Set the workers on what the next settled frame will lack, while the last one is still drawn."""
        loaded = self._loader.shown
        view = self._views(loaded, pose, size, samples * (self._settings.render_scale or 1.0))[1]
        loaded.scene.stream(loaded.scene.select(view, False), None, self._conditions_at(seconds).key_light, 0)

    def draw_live(
        self,
        pose: Pose,
        size: tuple[int, int],
        seconds: float = 0.0,
        overlays: Sequence[Overlay] = (),
        visitors: Sequence[Visitor] = (),
        timeout: float = 0.0,
        ahead: Ahead | None = None,
        scale: float = 1.0,
        conditions: Conditions | None = None,
        is_held: bool = False,
    ) -> FrameReport:
        """Draw a view with whatever detail has arrived, after waiting up to `timeout` seconds for more.

        The world is drawn at `scale` times the size, unless RENDER_SCALE fixes that. Only the first frame of
        a world waits for its coarsest tiles. After a leap, the last picture stays until those are there.
        While the camera `is_held` at its first view, a long frame cannot be seen, so each loads more.
        """
        clock, ahead, budget = Stopwatch(), ahead or Ahead(pose, is_certain=False), self._budget(is_held)
        started, scale = clock.started, self._settings.render_scale or scale
        self.conditions = self._conditions_at(seconds, conditions)
        if coming := self._loader.advance():  # a rebuilt scene loads unseen, until it is as sharp as the old
            lod_view = self._views(coming, pose, size, scale)[1]
            with self._loader.dropping_on_error():
                selection, status = self._load(coming, lod_view, ahead, budget, clock)
                report = self._cull(coming, selection, status, clock, is_live=True)
            self._loader.offer(report.full_detail, status.can_draw)
            budget = budget._replace(pages=1)

        loaded = self._loader.shown
        view, lod_view = self._views(loaded, pose, size, scale)
        while True:
            selection, status = self._load(loaded, lod_view, ahead, budget, clock)
            report = self._cull(loaded, selection, status, clock, is_live=True)  # pages wait on its textures
            is_time = report.full_detail or clock.last >= started + timeout
            if is_time and (status.can_draw or self._last):
                break
            if not status.pages:
                loaded.wait(_WAIT_SECONDS)
            clock, budget = Stopwatch(), _UNHURRIED
        if self._last and not status.can_draw:
            return FrameReport(self._last.draw_list, False, False, clock.seconds)
        report.loading_seconds = clock.started - started
        self._draw(
            loaded, report, view, size, Moment(seconds, True), overlays, visitors, clock, is_live=not timeout
        )
        return report

    def _load(
        self, loaded: LoadedScene, view: View, ahead: Ahead | None, budget: Budget, clock: Stopwatch
    ) -> tuple[LodSelection, StreamStatus]:
        """Update, select and stream. With no `ahead`, it is for a settled frame."""
        scene, resources, is_live = loaded.scene, loaded.resources, ahead is not None
        scene.update(clock.last + budget.seconds, is_live)
        clock.lap("update")
        selection = scene.select(view, is_live)
        clock.lap("select")
        # Pages wait the few frames that their textures take, or they would all be baked twice.
        must_wait = is_live and self._last is not None and resources.page_textures_are_rising
        status = scene.stream(selection, ahead, self.conditions.key_light, 0 if must_wait else budget.pages)
        resources.upload(scene.tree.pool)
        resources.bake(status.pages, status.finest_page, is_live)
        clock.lap("stream")
        return selection, status

    def _cull(
        self,
        loaded: LoadedScene,
        selection: LodSelection,
        status: StreamStatus,
        clock: Stopwatch,
        is_live: bool,
    ) -> FrameReport:
        """Build the draw list, and move the textures one step towards the levels that it needs."""
        draw_list = loaded.scene.cull(selection)
        clock.lap("cull")
        loads, is_sharp, expired = loaded.resources.update_textures(draw_list.requests, is_live)
        is_sharp &= not (len(expired) and loaded.scene.expire_pages(expired))
        clock.lap("textures")
        full_detail = status.full_detail and is_sharp
        return FrameReport(
            draw_list, full_detail, full_detail and status.is_exact, clock.seconds, texture_loads=loads
        )

    def _draw(
        self,
        loaded: LoadedScene,
        report: FrameReport,
        view: View,
        size: tuple[int, int],
        moment: Moment,
        overlays: Sequence[Overlay],
        visitors: Sequence[Visitor],
        clock: Stopwatch,
        is_live: bool,
    ) -> None:
        """Add the effects and the overlays to a report's draw list, and hand them all to the renderer."""
        draw_list, lod_view = report.draw_list, report.draw_list.view
        style = self.renderer.style_for(loaded.resources, is_live)
        if view is not lod_view:
            draw_list = draw_list._replace(view=view, near=_FROZEN_NEAR_PLANE)
        if style.debug_view != "none":
            levels = loaded.resources.texture_levels()
            draw_list = debug_views.tinted(
                draw_list, loaded.scene.tree, levels, style.debug_view, self._settings
            )
        effects = loaded.effects.effects(view, lod_view, moment.seconds, self.conditions, is_live)
        canvas = Canvas(size, given_fonts(self._settings.font), is_live)
        if visitors:
            draw_list, shown = loaded.effects.add_visitors(visitors, draw_list, effects)
            overlays = [Names(shown, effects.mask), *overlays]
        draw_calls, (path, on_path, *_) = self._last.draw_calls if self._last else 0, self.playhead
        instruments = loaded.instruments.overlays(
            draw_list, path, draw_calls, view.size[1] / size[1], is_live
        )
        loaded.route.add_to(effects, canvas, path, None if moment.is_timed else on_path)
        for overlay in (*instruments, *overlays):
            overlay.draw_on(canvas)
        self._labeller.draw(canvas, effects.mask, loaded.scene, moment)
        clock.lap("hud")
        report.draw_calls = self.renderer.draw(loaded.resources, draw_list, effects, canvas, style)
        report.draw_list, self._last = draw_list, report
        clock.lap("draw")

    def _views(
        self, loaded: LoadedScene, pose: Pose, size: tuple[int, int], scale: float
    ) -> tuple[View, View]:
        """Return the view to draw, and the one to choose detail for, which FREEZE leaves behind."""
        scaled = max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
        view = View(pose, scaled, self._settings.fov, loaded.scene.far_from(pose.position[2]))
        self._frozen = (self._frozen or pose) if self._settings.freeze else None
        return view, replace(view, pose=self._frozen) if self._frozen else view

    def _conditions_at(self, seconds: float, given: Conditions | None = None) -> Conditions:
        """Return the sky that the settings and the path give at a time. The window brings its own."""
        sky = given or conditions_at(
            self._settings, self.world.observer, seconds, self.playhead.keyed_sky(seconds)
        )
        return self.playhead.under_clouds(sky)

    def _budget(self, is_held: bool) -> Budget:
        """Return a live frame's budget. A slow renderer has few frames, so each does more of the loading."""
        frame = (3 if is_held else 1) / (self.statistics.recent.fps or 60)
        return Budget(max(0.0006, frame / 25), min(max(round(120 * frame), 3), _UNHURRIED.pages))
