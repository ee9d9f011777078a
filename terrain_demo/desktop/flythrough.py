"""The program as a person meets it: a flight in a window, and the keys that steer it."""

import itertools
import math
import time
from collections.abc import Callable
from pathlib import Path

from pyglet.window import key

from terrain_demo.desktop.hands import Hands
from terrain_demo.desktop.messages import Messages
from terrain_demo.desktop.screen import TITLE, Screen
from terrain_demo.errors import UserError
from terrain_demo.frame import Frame
from terrain_demo.pictures import save_picture
from terrain_demo.scene.lod import TooMuchDetail
from terrain_demo.settings import Settings
from terrain_demo.world.path import FlightPath
from terrain_demo.world.pilot import Pilot
from terrain_demo.world.watch import Watch
from terrain_demo.world.world import World, open_world

_FIRST_PATIENCE = 0.25  # seconds that the first picture waits for finer tiles
# Until the picture is first complete, a slow renderer leaves most of the processor to the tiles.
_WARM_UP_SECONDS, _SLOW_FRAME, _WARM_UP_PATIENCE = 20.0, 0.08, 1.2
_MINIMISED_NAP = 0.05


class Flythrough:
    def __init__(
        self, screen: Screen, frame: Frame, world: World, path: FlightPath, settings: Settings
    ) -> None:
        self._screen, self._frame, self._world, self._settings = screen, frame, world, settings
        self._pilot = Pilot(world.land, path)
        self._messages = Messages()
        self._actions: dict[int, Callable[[], None]] = {
            key.F1: self._fly_default_path,
            key.F2: self._take_over,
            key.F3: self._restart,
            key.F6: lambda: settings.toggle("DRAW_STATS"),
            key.F8: lambda: settings.toggle("WIREFRAME"),
            key.F11: self._toggle_fullscreen,
            key.F12: self._screenshot,
            key.H: self._toggle_help,
            key.ESCAPE: lambda: self._hands.grab_mouse(False),
        }
        self._pending: list[Callable[[], None]] = []
        screen.window.push_handlers(self)
        self._hands = Hands(screen.window, settings)
        self._triangles: int | None = None  # in the last frame, if there was one
        self._last_tick = self._seconds = self._drawing_seconds = 0.0
        self._warm_until = _WARM_UP_SECONDS
        self._watch = Watch(world.sources if world.file else [])

    def run(self) -> None:
        self._draw_first()
        if self._settings.auto_fly:
            self._restart()
            self._messages.show("H shows the keys. F2 takes the controls.")
        else:
            self._take_over()
        try:
            self._screen.run(self._tick)
        finally:
            self._hands.sticks.close()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        # Done between frames, not here: going fullscreen destroys the window whose event this is.
        if symbol in self._actions:
            self._pending.append(self._actions[symbol])
        return symbol in self._actions

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._hands.grab_mouse(not self._pilot.on_path)

    def _tick(self) -> None:
        settings, statistics = self._settings, self._frame.statistics
        while self._pending:
            try:
                self._pending.pop(0)()
            except UserError as error:
                self._messages.complain(error)
        if settings.max_fps:
            time.sleep(max(0.0, self._last_tick + 1 / settings.max_fps - time.perf_counter()))
        now = time.perf_counter()
        seconds, self._last_tick = now - self._last_tick, now
        self._seconds += seconds
        if self._triangles is not None:
            statistics.record(seconds, self._triangles)
        if self._pilot.step(seconds, self._hands.read(), settings.fly_speed):
            statistics.end_lap()
        if self._watch.changed(seconds):
            self._reload()
            return
        is_warming_up = self._seconds < self._warm_until and self._drawing_seconds > _SLOW_FRAME
        self._draw(_WARM_UP_PATIENCE if is_warming_up else 0)

    def _fall_back(self, error: TooMuchDetail) -> None:
        settings, defaults = self._settings, Settings()
        # Before the first picture there is no flight to save, and a mistake is better ended than hidden.
        if not self._seconds or (settings.lod == defaults.lod and settings.lod_error >= defaults.lod_error):
            raise error
        self._messages.complain(error)
        settings.lod, settings.lod_error = defaults.lod, defaults.lod_error

    def _draw_first(self) -> None:
        """A world's first picture takes time from neither the flight nor the statistics."""
        self._draw(_FIRST_PATIENCE)
        self._last_tick, self._triangles = time.perf_counter(), None

    def _draw(self, patience: float) -> None:
        self._triangles = None
        if min(self._screen.size) < 1:
            time.sleep(_MINIMISED_NAP)
            return
        started = time.perf_counter()
        pose, panels = self._pilot.pose, self._messages.panels()
        try:
            report = self._frame.draw(pose, self._screen.size, patience, self._seconds, panels)
        except TooMuchDetail as error:
            self._fall_back(error)
            return
        self._screen.show(self._frame.renderer)
        self._triangles = report.draw_list.triangles
        self._drawing_seconds = time.perf_counter() - started - report.loading_seconds
        if report.settled:
            self._warm_until = 0.0

    def _reload(self) -> None:
        named: list[Path] = []
        try:
            self._world = open_world(self._world.file, self._settings, named)
        except UserError as error:
            self._messages.complain(error, math.inf)  # until the file is mended
            return
        finally:
            self._watch.add(named)
        self._frame.change_world(self._world)
        self._pilot.change_land(self._world.land)
        self._warm_until = self._seconds + _WARM_UP_SECONDS
        self._messages.show(f"Reloaded {self._world.name}.")
        self._draw_first()

    def _fly_default_path(self) -> None:
        self._pilot.play(self._world.path())
        self._restart()

    def _restart(self) -> None:
        self._pilot.restart()
        self._frame.statistics.start_lap()
        self._hands.grab_mouse(False)
        self._set_caption(self._pilot.flight.path.name)

    def _take_over(self) -> None:
        self._pilot.take_over()
        self._hands.grab_mouse(True)
        self._set_caption("free flight")
        found = "".join(f" Found {name}." for name in self._hands.sticks.rescan())
        self._messages.show(f"You have the controls. H shows the keys, and Esc frees the mouse.{found}")

    def _set_caption(self, doing: str) -> None:
        self._screen.window.set_caption(f"{TITLE}: {self._world.name}, {doing}")

    def _toggle_help(self) -> None:
        self._messages.shows_help = not self._messages.shows_help

    def _toggle_fullscreen(self) -> None:
        self._settings.toggle("FULLSCREEN")
        self._screen.set_fullscreen(self._settings.fullscreen)
        self._hands.release_keys()

    def _screenshot(self) -> None:
        names = (Path(f"screenshot-{number:04}.png") for number in itertools.count(1))
        file = next(name for name in names if not name.exists())
        pose = self._pilot.pose
        # Drawn again, so that it has neither the help nor a notice on it.
        self._frame.draw(pose, self._frame.renderer.target.format.size, 0, self._seconds)
        save_picture(self._frame.renderer.picture(), file)
        camera = ",".join(f"{value:.2f}" for value in (*pose.position, pose.heading, pose.pitch, pose.roll))
        print(f"{file} --camera={camera}", flush=True)
        self._messages.show(f"Saved {file.resolve()}")
