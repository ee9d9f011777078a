"""One live frame after another: wait for its turn, move the camera, draw, and time it all."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from terrain_demo.camera.controls import Controls
from terrain_demo.camera.pilot import Pilot
from terrain_demo.camera.playhead import Playhead
from terrain_demo.engine import Engine, FrameReport
from terrain_demo.hud.canvas import Overlay
from terrain_demo.live.render_scale import RenderScale
from terrain_demo.live.warm_up import WarmUp
from terrain_demo.scene import Ahead
from terrain_demo.settings import Settings
from terrain_demo.sky.live_sky import LiveSky
from terrain_demo.world.visitor import Visitor

_GPU_FPS, _SOFTWARE_FPS = 60, 24  # that the render scale holds
_LOOK_AHEAD = 1.0  # seconds, for loading tiles before they are needed
_SUN_RATE, _FAST_SUN_RATE = 1.0, 5.0  # hours a second, while a key runs it
_RESTING_SUN_RATE = 0.1  # hours a second. Any faster, and a still camera needs frames more than sharpness


class LiveFrame(NamedTuple):
    """A frame that has been shown, with all that it took."""

    report: FrameReport
    seconds: float  # from its start to the next one's
    busy_seconds: float  # the same, less the wait that MAX_FPS added
    cpu_seconds: float  # the frame thread's, the driver and the window's events included
    scale: float
    is_held: bool  # the path was still waiting at its opening view


class LiveFrames:
    """Call `begin`, `move` and `draw`, in that order, for every frame."""

    def __init__(self, engine: Engine, pilot: Pilot, settings: Settings) -> None:
        self._engine, self._pilot, self._settings = engine, pilot, settings
        self.on_frame: Callable[[LiveFrame], None] = lambda frame: None
        self.seconds = 0.0  # since the start, by which ripples move
        self.sky, self._starts = LiveSky(settings, pilot.world.observer, pilot.keyed_sky), pilot.starts
        self._sky_seconds = 0.0  # that have passed since the sky's last step
        self._warm_up, self._scale = WarmUp(engine.is_software), RenderScale(starts_low=engine.is_software)
        self._fps = _SOFTWARE_FPS if engine.is_software else _GPU_FPS
        self._shown: tuple[FrameReport, float] | None = None  # the last frame and its scale, if it counts
        self._ahead, self._look_again = Ahead(pilot.pose, pilot.on_path), 0.0
        self._pose, self._is_resting, self._is_sun_running = pilot.pose, False, False
        self.skip()

    def skip(self) -> None:
        """Let the time since `begin` count towards neither the flight nor the statistics."""
        self._shown, self._cpu = None, time.thread_time()
        self._due = self._began = time.perf_counter()

    def begin(self) -> float:
        """Wait as MAX_FPS asks, and count the last frame. Return the seconds since that began."""
        max_fps, ready = self._settings.max_fps, time.perf_counter()
        self._due = max(self._due + 1 / max_fps, ready) if max_fps else ready
        if self._due > ready:
            time.sleep(self._due - ready)
        now, cpu = time.perf_counter(), time.thread_time()
        seconds, busy = now - self._began, ready - self._began
        if self._shown:
            report, scale = self._shown
            self._engine.statistics.record(seconds, report.draw_list.triangles, report.stages)
            self._scale.note(
                busy - report.loading_seconds, 1 / min(self._fps, max_fps or self._fps), self._is_resting
            )
            self.on_frame(LiveFrame(report, seconds, busy, cpu - self._cpu, scale, self._is_held))
        self._shown, self._began, self._cpu = None, now, cpu
        self.seconds += seconds
        return seconds

    def move(self, seconds: float, controls: Controls) -> None:
        """Move the camera, and the world's blasts, on by a frame, and run the sun if a key asks."""
        pilot, settings, statistics = self._pilot, self._settings, self._engine.statistics
        pilot.world.history.step(seconds)
        is_held = self._is_held
        self._warm_up.step(seconds)
        self._sky_seconds += seconds
        if controls.sun:
            self.sky.run_sun(controls.sun * seconds * (_FAST_SUN_RATE if controls.fast else _SUN_RATE))
        if is_held:
            statistics.start_lap()
            seconds = 0.0
        has_trunks = pilot.world.shows_plants(settings)
        if pilot.step(seconds, controls, settings.fly_speed, not settings.collide, has_trunks):
            statistics.end_lap()

    def draw(
        self,
        size: tuple[int, int],
        present: Callable[[], None],
        overlays: Sequence[Overlay] = (),
        visitors: Sequence[Visitor] = (),
        is_in_use: bool = False,
    ) -> None:
        """Draw the frame and `present` it. `is_in_use` says that a person is waiting for an answer."""
        engine, pilot, started = self._engine, self._pilot, time.perf_counter()
        engine.playhead = Playhead(pilot.flight.path, pilot.seconds if pilot.on_path else None)
        is_first = not engine.has_drawn
        timeout = self._warm_up.timeout(is_first, is_in_use or bool(pilot.recorder))
        is_still, self._pose = pilot.pose == self._pose, pilot.pose
        self._is_resting = is_still and not (self._is_held or self._is_sun_running)
        if self._is_resting:
            self._ahead, self._look_again = Ahead(pilot.pose, pilot.on_path), 0.0
        elif self.seconds >= self._look_again:  # a path that is held will soon move too
            self._ahead = Ahead(pilot.pose_after(_LOOK_AHEAD), pilot.on_path)
            self._look_again = self.seconds + _LOOK_AHEAD / 10
        scale = self._settings.render_scale or self._scale.scale
        self.step_sky()
        report = engine.draw_live(
            pilot.pose,
            size,
            self.seconds,
            overlays,
            visitors,
            timeout,
            self._ahead,
            scale,
            self.sky.conditions,
            self._is_held,
        )
        present()
        report.stages["present"] = (
            time.perf_counter() - started - report.loading_seconds - sum(report.stages.values())
        )
        report.stages["update"] += started - self._began
        self._warm_up.note(report, time.perf_counter() - started, is_first)
        self._shown = report, scale
        if is_first:
            self.skip()

    def step_sky(self) -> bool:
        """Bring the sky up to the camera's time. Return whether a command has just changed it."""
        pilot, sky, hour = self._pilot, self.sky, self.sky.shown_hour
        is_new = sky.step(
            self._sky_seconds, pilot.world.observer, pilot.keyed_sky, pilot.starts != self._starts
        )
        self._is_sun_running = abs(sky.shown_hour - hour) > _RESTING_SUN_RATE * self._sky_seconds
        self._sky_seconds, self._starts = 0.0, pilot.starts
        if pilot.recorder:
            pilot.recorder.see(sky.shown_hour, sky.shown_weather)
        return is_new

    @property
    def _is_held(self) -> bool:
        return self._warm_up.holds_path and self._pilot.on_path and not self._pilot.recorder
