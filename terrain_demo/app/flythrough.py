"""The program as a person meets it: a flight in a window."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from terrain_demo.app.autosave import Autosave
from terrain_demo.app.banner import banner
from terrain_demo.app.changes import Changes
from terrain_demo.app.input_router import InputRouter
from terrain_demo.app.menu_items import menu_items
from terrain_demo.app.menu_places import Places
from terrain_demo.app.messages import Messages
from terrain_demo.app.music_player import MusicPlayer
from terrain_demo.app.screen import TITLE, Screen
from terrain_demo.app.timedemo_command import TimedemoCommand
from terrain_demo.app.window_commands import WindowCommands
from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.path import FlightPath
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.interpreter import Console
from terrain_demo.engine import Engine
from terrain_demo.hud.canvas import Overlay
from terrain_demo.hud.clock import Clock, day_colours
from terrain_demo.hud.console import Crosshair
from terrain_demo.hud.panels import Panel
from terrain_demo.live.frames import LiveFrames
from terrain_demo.live.process import smooth_process
from terrain_demo.lod.rules import TooMuchDetail
from terrain_demo.net.client import SharedFlight
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import day_of

_MINIMISED_NAP, _SCREENSHOT_TIMEOUT = 0.05, 0.01  # seconds
_CLOCK_SECONDS = 1.5  # that it stays after the sun's keys are let go
_ON_PATH = "Tab opens the menu. H shows the keys. F2 takes the controls."
_IN_FLIGHT = "W A S D and the mouse fly. G walks, F1 returns to the tour, and Escape frees the mouse."
_ON_FOOT = "W A S D and the mouse walk. Shift runs, Space jumps, F flies, and Escape frees the mouse."


class Flythrough:
    """Joins the window, the console, the music and a shared flight to the live frames."""

    def __init__(self, screen: Screen, engine: Engine, path: FlightPath, console: Console) -> None:
        self._screen, self._engine, self._console, self._settings = screen, engine, console, console.settings
        self._pilot, self._messages = Pilot(engine.world, path), Messages(console)
        self._input = InputRouter(screen.window, console)
        self._changes = changes = Changes(console, screen, engine, self._pilot, self._messages)
        commands = WindowCommands(console, engine, self._input, self._messages, self._redraw)
        self._timedemo = TimedemoCommand(console, screen, engine, self._pilot, self._input)
        self._shared_flight = SharedFlight(
            console, lambda: self._pilot.world, changes.land_commands.put_aside
        )
        console.attach(
            self._timedemo,
            self._shared_flight,
            commands,
            changes,
            changes.land_commands,
            changes.flight_commands,
        )
        console.on_print = self._notify
        screen.window.push_handlers(on_file_drop=lambda x, y, names: self._dropped.extend(map(Path, names)))
        self._music = MusicPlayer(console.settings)
        self.frames = LiveFrames(engine, self._pilot, console.settings)
        self._input.menu.items = menu_items(console, self.frames.sky, self._pilot, lambda: changes.is_busy)
        self._input.menu.items.append(Places(console, self._pilot, self._input.start_typing))
        self._clock_until = 0.0  # by the frames' seconds
        self._was_steering = False
        self._dropped: list[Path] = []
        self._handovers, self._size = 0, console.settings.size

    def run(self, server: str | None = None, is_done: Callable[[], bool] = lambda: False) -> None:
        """Fly until the user quits or `is_done`, after joining a shared flight if `server` names one."""
        self._autosave = Autosave(self._console, self._messages, self._changes)
        try:
            if server:
                self._shared_flight.connect(server)
            if self._settings.auto_fly:
                self._messages.show(_ON_PATH)
            else:
                self._pilot.take_over()
            self._console.start(has_frames=True)
            self._changes.follow(0.0, waits=True)
            self._engine.follow_settings()
            self.frames.step_sky()
            self.frames.sky.arrive()
            self._draw(0.0)
            self._find_sticks()  # so that a gamepad can open the menu
            self.frames.skip()
            with smooth_process():
                self._screen.run(self._tick, lambda: self._console.has_quit or is_done())
        finally:
            with ExitStack() as endings:  # last first, and each even if another fails
                endings.callback(self._input.sticks.close)
                endings.callback(self._changes.downloads.close)
                endings.callback(self._music.close)
                endings.callback(self._autosave.close)
                endings.callback(self._shared_flight.close)

    def _tick(self) -> None:
        if self._timedemo.is_running:
            self._music.close()
            self._timedemo.step()
            self._input.act()
            self.frames.skip()
            return
        seconds = self.frames.begin()
        self.frames.move(seconds, controls := self._input.read())
        self._answer(controls)
        self._shared_flight.step(self._pilot.pose, seconds)
        self._autosave.warn_of_failure()
        self._console.tick()
        self._input.act()
        if self._console.has_quit or self._timedemo.is_running:
            return
        try:
            self._follow_changes(seconds)
            self._music.follow(self._pilot.world, self._pilot.pose.position, seconds)
            self._draw(seconds)
        except UserError as error:
            self._recover(error)

    def _answer(self, controls: Controls) -> None:
        """Show the clock to whoever runs the sun, and the way off the path to whoever tries to steer."""
        if controls.sun:
            self._clock_until = self.frames.seconds + _CLOCK_SECONDS
        is_steering = any((controls.forward, controls.strafe, controls.turn, controls.pitch))
        if is_steering and not self._was_steering and self._pilot.on_path:
            self._messages.show(_ON_PATH)
        self._was_steering = is_steering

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
        """Take back a setting that cannot be had, so that the flight goes on."""
        settings, usual = self._settings, Settings()
        if not self._changes.take_back():
            is_plain = settings.lod == usual.lod and settings.lod_error >= usual.lod_error
            if is_plain or not isinstance(error, TooMuchDetail):
                raise error
            settings.lod, settings.lod_error = usual.lod, usual.lod_error
        if isinstance(error, TooMuchDetail):  # the meshes that it has made would still be too many
            self._engine.change_world(self._engine.world)
        self._console.print(error, is_error=True)

    def _draw(self, seconds: float) -> None:
        if min(size := self._screen.size) < 1:
            time.sleep(_MINIMISED_NAP)
            return
        self._size, overlays, visitors = size, self._overlays(seconds), self._shared_flight.visitors()
        self.frames.draw(
            size, lambda: self._screen.show(self._engine), overlays, visitors, not self._input.is_idle
        )
        self._changes.prove()
        if self._handovers != self._pilot.handovers:
            self._hand_over()

    def _redraw(self, is_settled: bool) -> Pose:
        """Draw the frame again at full size, with no help, console or notice. Return the camera's pose."""
        try:
            self._changes.follow(0.0, waits=True)
            # A script wants what it has asked for, not the way there.
            if self.frames.step_sky() or is_settled:
                self.frames.sky.arrive()
            conditions = self.frames.sky.conditions
            frame = self._pilot.pose, self._size, self.frames.seconds, (), self._shared_flight.visitors()
            if is_settled:
                self._engine.draw_settled(*frame, conditions=conditions)
            else:
                self._engine.draw_live(*frame, _SCREENSHOT_TIMEOUT, conditions=conditions)
        except UserError:
            self._changes.take_back()
            raise
        return self._pilot.pose

    def _overlays(self, seconds: float) -> list[Overlay]:
        overlays: list[Overlay] = [] if self._pilot.on_path else [Crosshair()]
        is_busy, download = self._changes.is_busy, self._changes.downloads.status
        if lines := banner(self._pilot, self._settings, self._engine.view_distance, is_busy, download):
            overlays.append(Panel("top middle", lines))
        if self.frames.seconds < self._clock_until and not self._input.menu.is_open:
            observer = self._pilot.world.observer
            colours = day_colours(day_of(self._settings, observer), observer)
            overlays.append(Clock(self.frames.sky.wanted_hour, colours))
        overlays += [*self._messages.overlays(), *self._input.menu.overlays()]
        return [*overlays, *self._input.console_input.overlays(seconds)]

    def _notify(self, text: str, is_error: bool) -> None:
        if not self._input.console_input.is_open:
            self._messages.show(text, is_error)

    def _hand_over(self) -> None:
        pilot = self._pilot
        self._handovers, self._input.has_controls = pilot.handovers, not pilot.on_path
        self._input.is_on_foot = pilot.on_foot
        self._input.grab_mouse(True)
        self._input.menu.refresh()
        doing = pilot.flight.path.name if pilot.on_path else "on foot" if pilot.on_foot else "free flight"
        self._screen.window.set_caption(f"{TITLE}: {pilot.world.name}, {doing}")
        self._messages.withdraw(_IN_FLIGHT, _ON_FOOT)
        if pilot.on_path:
            self._engine.statistics.start_lap()
        else:
            self._messages.withdraw(_ON_PATH)
            self._notify(_ON_FOOT if pilot.on_foot else _IN_FLIGHT, False)
            self._find_sticks()

    def _find_sticks(self) -> None:
        for name in self._input.sticks.rescan():
            self._messages.show(f"Found {name}.")
