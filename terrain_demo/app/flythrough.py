"""The program as a person meets it: a flight in a window."""

import time
from contextlib import ExitStack
from pathlib import Path

from terrain_demo.app.autosave import Autosave
from terrain_demo.app.banner import banner
from terrain_demo.app.changes import Changes
from terrain_demo.app.input_router import InputRouter
from terrain_demo.app.messages import Messages
from terrain_demo.app.music_player import MusicPlayer
from terrain_demo.app.screen import TITLE, Screen
from terrain_demo.app.timing import Timing
from terrain_demo.app.warm_up import WarmUp
from terrain_demo.app.window_commands import WindowCommands
from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.path import FlightPath
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.interpreter import Console
from terrain_demo.engine import Engine, FrameReport
from terrain_demo.hud.canvas import Overlay
from terrain_demo.hud.console import Crosshair
from terrain_demo.hud.panels import Panel
from terrain_demo.lod.rules import TooMuchDetail
from terrain_demo.net.client import SharedFlight
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings

_MINIMISED_NAP = 0.05


class Flythrough:
    def __init__(self, screen: Screen, engine: Engine, path: FlightPath, console: Console) -> None:
        self._screen, self._engine, self._console, self._settings = screen, engine, console, console.settings
        self._pilot, self._messages = Pilot(engine.world, path), Messages(console)
        self._input = InputRouter(screen.window, console)
        self._changes = changes = Changes(console, screen, engine, self._pilot, self._messages)
        commands = WindowCommands(console, engine, self._input, self._messages, self._redraw)
        self._timing = Timing(console, screen, engine, self._pilot, self._input)
        self._shared_flight = SharedFlight(
            console, lambda: self._pilot.world, changes.land_commands.put_aside
        )
        console.attach(
            self._timing,
            self._shared_flight,
            commands,
            changes,
            changes.land_commands,
            changes.flight_commands,
        )
        console.on_print = self._notify
        screen.window.push_handlers(on_file_drop=lambda x, y, names: self._dropped.extend(map(Path, names)))
        self._music, self._warm_up = MusicPlayer(console.settings), WarmUp()
        self._dropped: list[Path] = []
        self._report: FrameReport | None = None  # of the last frame, if its time should count
        self._scene: Scene | None = None
        self._handovers = 0
        self._last_tick = self._seconds = 0.0

    def run(self, server: str | None) -> None:
        self._autosave = Autosave(self._console, self._messages, self._changes)
        try:
            if server:
                self._shared_flight.connect(server)
            if self._settings.auto_fly:
                self._messages.show("H shows the keys. F2 takes the controls.")
            else:
                self._pilot.take_over()
            self._console.start(has_frames=True)
            self._changes.follow(0.0)
            self._draw(0.0)
            self._screen.run(self._tick, lambda: self._console.has_quit)
        finally:
            with ExitStack() as endings:  # last first, and each even if another fails
                endings.callback(self._input.sticks.close)
                endings.callback(self._music.close)
                endings.callback(self._autosave.close)
                endings.callback(self._shared_flight.close)

    def _tick(self) -> None:
        settings, statistics = self._settings, self._engine.statistics
        if self._timing.is_running:
            self._music.close()
            self._timing.step()
            self._input.act()
            self._last_tick, self._report = time.perf_counter(), None
            return
        if settings.max_fps:
            time.sleep(max(0.0, self._last_tick + 1 / settings.max_fps - time.perf_counter()))
        now = time.perf_counter()
        seconds, self._last_tick = now - self._last_tick, now
        self._seconds += seconds
        if self._report:
            statistics.record(seconds, self._report.draw_list.triangles, self._report.cpu_seconds)
        self._pilot.world.history.step(seconds)
        self._move_camera(seconds)
        self._shared_flight.step(self._pilot.pose, seconds)
        self._autosave.warn_of_failure()
        self._console.tick()
        self._input.act()
        if self._console.has_quit or self._timing.is_running:
            return
        try:
            self._follow_changes(seconds)
            self._music.follow(self._pilot.world, self._pilot.pose.position, seconds)
            self._draw(seconds)
        except UserError as error:
            self._recover(error)

    def _move_camera(self, seconds: float) -> None:
        pilot, settings, statistics = self._pilot, self._settings, self._engine.statistics
        self._warm_up.step(seconds)
        if self._warm_up.holds_path and pilot.on_path and not pilot.recorder:
            statistics.start_lap()
            seconds = 0.0
        if pilot.step(seconds, self._input.read(), settings.fly_speed, not settings.collide):
            statistics.end_lap()

    def _follow_changes(self, seconds: float) -> None:
        was_fullscreen, (dropped, self._dropped) = self._screen.window.fullscreen, (self._dropped, [])
        if dropped:
            try:
                self._changes.open(dropped, {})
            except UserError as error:
                self._console.print(error, is_error=True)
        self._changes.follow(seconds)
        if was_fullscreen != self._screen.window.fullscreen:
            self._input.release_keys()

    def _recover(self, error: UserError) -> None:
        """A setting that cannot be had is taken back, and the flight goes on."""
        settings, usual = self._settings, Settings()
        if not self._changes.take_back():
            is_plain = settings.lod == usual.lod and settings.lod_error >= usual.lod_error
            if is_plain or not isinstance(error, TooMuchDetail):
                raise error
            settings.lod, settings.lod_error = usual.lod, usual.lod_error
        self._console.print(error, is_error=True)

    def _draw(self, seconds: float) -> None:
        self._report, engine = None, self._engine
        if min(self._screen.size) < 1:
            time.sleep(_MINIMISED_NAP)
            return
        engine.follow_settings()
        is_first = engine.scene is not self._scene
        timeout = self._warm_up.timeout(is_first, bool(self._pilot.recorder) or not self._input.is_idle)
        started, engine.path = time.perf_counter(), self._pilot.flight.path
        report = engine.draw_live(
            self._pilot.pose,
            self._screen.size,
            self._seconds,
            self._overlays(seconds),
            self._shared_flight.visitors(),
            timeout,
        )
        self._screen.show(engine.renderer)
        self._changes.prove()
        self._warm_up.note(report, time.perf_counter() - started, is_first)
        if is_first:  # it takes time from neither the flight nor the statistics
            self._scene, self._last_tick = engine.scene, time.perf_counter()
        else:
            self._report = report
        if self._handovers != self._pilot.handovers:
            self._hand_over()

    def _redraw(self, is_settled: bool) -> Pose:
        self._changes.follow(0.0)
        (self._engine.draw_settled if is_settled else self._engine.draw_live)(
            self._pilot.pose,
            self._engine.renderer.target.format.size,
            self._seconds,
            (),
            self._shared_flight.visitors(),
        )
        return self._pilot.pose

    def _overlays(self, seconds: float) -> list[Overlay]:
        overlays: list[Overlay] = [] if self._pilot.on_path else [Crosshair()]
        if lines := banner(self._pilot, self._settings, self._engine.view_distance):
            overlays.append(Panel("top middle", lines))
        return [*overlays, *self._messages.overlays(), *self._input.console_input.overlays(seconds)]

    def _notify(self, text: str, is_error: bool) -> None:
        if not self._input.console_input.is_open:
            self._messages.show(text, is_error)

    def _hand_over(self) -> None:
        pilot, hands = self._pilot, self._input
        self._handovers, hands.is_flying = pilot.handovers, not pilot.on_path
        hands.grab_mouse(True)
        doing = pilot.flight.path.name if pilot.on_path else "free flight"
        self._screen.window.set_caption(f"{TITLE}: {pilot.world.name}, {doing}")
        if pilot.on_path:
            self._engine.statistics.start_lap()
        else:
            found = "".join(f" Found {name}." for name in hands.sticks.rescan())
            self._messages.clear()
            self._notify(
                f"You have the controls. H shows the keys, and Escape frees the mouse.{found}", False
            )
