"""The program as a person meets it: a flight in a window."""

import time
from contextlib import ExitStack
from pathlib import Path

from terrain_demo.console.interpreter import Console
from terrain_demo.desktop.autosave import Autosave
from terrain_demo.desktop.banner import banner
from terrain_demo.desktop.changes import Changes
from terrain_demo.desktop.input_router import InputRouter
from terrain_demo.desktop.messages import Messages
from terrain_demo.desktop.music_player import MusicPlayer
from terrain_demo.desktop.screen import TITLE, Screen
from terrain_demo.desktop.timing import Timing
from terrain_demo.desktop.warm_up import WarmUp
from terrain_demo.desktop.window_commands import WindowCommands
from terrain_demo.errors import UserError
from terrain_demo.frame import Frame, Report
from terrain_demo.geometry import Pose
from terrain_demo.net.client import SharedFlight
from terrain_demo.overlay.canvas import Overlay
from terrain_demo.overlay.console import Crosshair
from terrain_demo.overlay.panels import Panel
from terrain_demo.scene.lod import TooMuchDetail
from terrain_demo.scene.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.world.path import FlightPath
from terrain_demo.world.pilot import Pilot

_MINIMISED_NAP = 0.05


class Flythrough:
    def __init__(self, screen: Screen, frame: Frame, path: FlightPath, console: Console) -> None:
        self._screen, self._frame, self._console, self._settings = screen, frame, console, console.settings
        self._pilot, self._messages = Pilot(frame.world, path), Messages(console)
        self._hands = InputRouter(screen.window, console)
        self._changes = changes = Changes(console, screen, frame, self._pilot, self._messages)
        commands = WindowCommands(console, frame, self._hands, self._messages, self._draw_bare)
        self._timing = Timing(console, screen, frame, self._pilot, self._hands)
        self._company = SharedFlight(console, lambda: self._pilot.world, changes.land_commands.put_aside)
        console.attach(
            self._timing, self._company, commands, changes, changes.land_commands, changes.flight_commands
        )
        console.on_print = self._notify
        screen.window.push_handlers(on_file_drop=lambda x, y, names: self._dropped.extend(map(Path, names)))
        self._jukebox, self._warm_up = MusicPlayer(console.settings), WarmUp()
        self._dropped: list[Path] = []
        self._report: Report | None = None  # of the last frame, if its time should count
        self._scene: Scene | None = None
        self._handovers = 0
        self._last_tick = self._seconds = 0.0

    def run(self, server: str | None) -> None:
        self._autosave = Autosave(self._console, self._messages, self._changes)
        try:
            if server:
                self._company.connect(server)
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
                endings.callback(self._hands.sticks.close)
                endings.callback(self._jukebox.close)
                endings.callback(self._autosave.close)
                endings.callback(self._company.close)

    def _tick(self) -> None:
        settings, statistics = self._settings, self._frame.statistics
        if self._timing.is_running:
            self._jukebox.close()
            self._timing.step()
            self._hands.act()
            self._last_tick, self._report = time.perf_counter(), None
            return
        if settings.max_fps:
            time.sleep(max(0.0, self._last_tick + 1 / settings.max_fps - time.perf_counter()))
        now = time.perf_counter()
        seconds, self._last_tick = now - self._last_tick, now
        self._seconds += seconds
        if self._report:
            statistics.record(seconds, self._report.draw_list.triangles, self._report.cpu_seconds)
        self._pilot.world.works.step(seconds)
        self._move_camera(seconds)
        self._company.step(self._pilot.pose, seconds)
        self._autosave.warn_of_failure()
        self._console.tick()
        self._hands.act()
        if self._console.has_quit or self._timing.is_running:
            return
        try:
            self._follow_changes(seconds)
            self._jukebox.follow(self._pilot.world, self._pilot.pose.position, seconds)
            self._draw(seconds)
        except UserError as error:
            self._recover(error)

    def _move_camera(self, seconds: float) -> None:
        pilot, settings, statistics = self._pilot, self._settings, self._frame.statistics
        self._warm_up.step(seconds)
        if self._warm_up.holds_path and pilot.on_path and not pilot.recorder:
            statistics.start_lap()
            seconds = 0.0
        if pilot.step(seconds, self._hands.read(), settings.fly_speed, not settings.collide):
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
            self._hands.release_keys()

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
        self._report, frame = None, self._frame
        if min(self._screen.size) < 1:
            time.sleep(_MINIMISED_NAP)
            return
        frame.follow_settings()
        is_first = frame.scene is not self._scene
        patience = self._warm_up.patience(is_first, bool(self._pilot.recorder) or not self._hands.is_idle)
        started, frame.path = time.perf_counter(), self._pilot.flight.path
        report = frame.draw(
            self._pilot.pose,
            self._screen.size,
            patience,
            self._seconds,
            self._overlays(seconds),
            self._company.visitors(),
        )
        self._screen.show(frame.renderer)
        self._changes.prove()
        self._warm_up.note(report, time.perf_counter() - started, is_first)
        if is_first:  # it takes time from neither the flight nor the statistics
            self._scene, self._last_tick = frame.scene, time.perf_counter()
        else:
            self._report = report
        if self._handovers != self._pilot.handovers:
            self._hand_over()

    def _draw_bare(self, patience: float) -> Pose:
        self._changes.follow(0.0)
        self._frame.draw(
            self._pilot.pose,
            self._frame.renderer.target.format.size,
            patience,
            self._seconds,
            (),
            self._company.visitors(),
        )
        return self._pilot.pose

    def _overlays(self, seconds: float) -> list[Overlay]:
        overlays: list[Overlay] = [] if self._pilot.on_path else [Crosshair()]
        if lines := banner(self._pilot, self._settings, self._frame.scene.far):
            overlays.append(Panel("top middle", lines))
        return [*overlays, *self._messages.overlays(), *self._hands.console_input.overlays(seconds)]

    def _notify(self, text: str, is_error: bool) -> None:
        if not self._hands.console_input.is_open:
            self._messages.show(text, is_error)

    def _hand_over(self) -> None:
        pilot, hands = self._pilot, self._hands
        self._handovers, hands.is_flying = pilot.handovers, not pilot.on_path
        hands.grab_mouse(True)
        doing = pilot.flight.path.name if pilot.on_path else "free flight"
        self._screen.window.set_caption(f"{TITLE}: {pilot.world.name}, {doing}")
        if pilot.on_path:
            self._frame.statistics.start_lap()
        else:
            found = "".join(f" Found {name}." for name in hands.sticks.rescan())
            self._messages.clear()
            self._notify(
                f"You have the controls. H shows the keys, and Escape frees the mouse.{found}", False
            )
