"""The commands that move the camera, shoot from it and record it."""

import math
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from terrain_demo.console.interpreter import Console, Origin, Statement
from terrain_demo.console.script import may_overwrite, number
from terrain_demo.errors import UserError, counted
from terrain_demo.files import check_outputs
from terrain_demo.geometry import WORLD_LIMIT, Pose
from terrain_demo.land.edits import Edit
from terrain_demo.land.ground import height_at
from terrain_demo.world.path_file import write_path
from terrain_demo.world.pilot import Pilot
from terrain_demo.world.recorder import Recorder
from terrain_demo.world.shots import shot_from
from terrain_demo.world.world import is_track

_DEGREES = re.compile(r"(.+?)°?([NSEW]?),?", re.IGNORECASE)


class FlightCommands:
    def __init__(self, console: Console, pilot: Pilot, dig: Callable[[Edit, Origin], None]) -> None:
        self._console, self._pilot, self._dig = console, pilot, dig
        self._file, self._overwrite = Path(), False

    def do_fire(self, statement: Statement) -> None:
        if edit := shot_from(self._pilot.pose, self._pilot.world.solids):
            self._dig(edit, statement.origin)
        else:
            self._console.print("The shot met only sky or water.")

    def do_free(self, _: Statement) -> None:
        self._pilot.take_over()

    def do_goto(self, _: Statement, first: str, second: str, *rest: str) -> None:
        pose, land = self._pilot.pose, self._pilot.world.land
        x, y, is_in_degrees = self._place(first, second)
        given = list(map(number, rest, ("Z", "HEADING", "PITCH")))
        if given and is_in_degrees:
            given[0] *= self._console.settings.height_scale
        if max(map(abs, (x, y, *given))) > WORLD_LIMIT:
            raise UserError(f"the world ends {WORLD_LIMIT:,.0f} m from the origin.")
        above = float(height_at(land, x, y)) + max(100.0, 10 * max(land.cell))
        z, heading, pitch = [*given, *(above, pose.heading, -15.0)[len(given) :]]
        self._pilot.take_over(Pose((x, y, z), heading % 360, min(max(pitch, -90), 90)))

    def do_play(self, statement: Statement, name: str = "") -> None:
        pilot, settings = self._pilot, self._console.settings
        if is_track(name) and name != settings.path:  # it must be painted on the land first
            settings.set("PATH", name, statement.origin.folder)
            return
        pilot.play(pilot.world.path(name, statement.origin.folder) if name else pilot.flight.path)

    def do_tour(self, _: Statement) -> None:
        self._pilot.play(self._pilot.world.path())

    def do_record(self, _: Statement, name: str, overwrite: str = "") -> None:
        if self._pilot.recorder:
            raise UserError(f"{self._file} is being recorded. `stop` ends it.")
        self._overwrite = may_overwrite(overwrite)
        self._file = _new_path_file(name, self._overwrite)
        self._pilot.take_over()
        self._pilot.recorder = Recorder(self._pilot.pose, self._pilot.world.land.edits)
        self._console.print(
            f"Recording {self._file}. Fly, or mark views one at a time with K. `stop` ends it."
        )

    def do_key(self, _: Statement, seconds: str = "") -> None:
        gap = number(seconds, "SECONDS") if seconds else None
        if gap is not None and not 0.01 <= gap <= 3600:
            raise UserError("SECONDS must be from 0.01 to 3600.")
        self._console.print(f"Marked view {self._recorder().mark(self._pilot.pose, gap)}.")

    def do_stop(self, _: Statement | None, name: str = "") -> None:
        """If it cannot be saved, the recording goes on."""
        path = self._recorder().path(self._pilot.pose)
        file = _new_path_file(name or str(self._file), self._overwrite and not name)
        write_path(file, path)
        self._pilot.recorder = None
        self._console.print(
            f"Saved {file.resolve()}: {path.duration:.1f} s, {counted(len(path.keys), 'key')}, "
            f"{counted(len(path.events), 'event')}."
        )

    def end_recording(self) -> None:
        """Before the flight is dropped."""
        if self._pilot.recorder:
            self.do_stop(None)

    def _recorder(self) -> Recorder:
        if self._pilot.recorder is None:
            raise UserError("nothing is being recorded. `record NAME` starts.")
        return self._pilot.recorder

    def _place(self, first: str, second: str) -> tuple[float, float, bool]:
        """Where the map's place on the globe is known, numbers that can be degrees are."""
        world, parts = self._pilot.world, [_DEGREES.fullmatch(word) for word in (first, second)]
        (a, a_side), (b, b_side) = (
            (number(part[1] if part else "", name), part[2].upper() if part else "")
            for part, name in zip(parts, "XY", strict=True)
        )
        if not (a_side or b_side or (world.globe and abs(a) <= 90 and abs(b) <= 180)):
            return a, b, False
        if world.globe is None:
            raise UserError("this land has no place on the globe. Give X and Y in metres.")
        a, b = (-value if side in ("S", "W") else value for value, side in ((a, a_side), (b, b_side)))
        latitude, longitude = (b, a) if a_side in ("E", "W") else (a, b)
        x, y = np.ravel(world.globe.to_map(np.array([latitude]), np.array([longitude]))).tolist()
        margin = 0.05 * np.ptp(world.bounds, axis=0)
        if not (
            math.isfinite(x + y)
            and (world.bounds[0] - margin <= (x, y)).all()
            and (world.bounds[1] + margin >= (x, y)).all()
        ):
            raise UserError(f"latitude {latitude:g}, longitude {longitude:g} is not on this map.")
        return x, y, True


def _new_path_file(name: str, overwrite: bool) -> Path:
    file = Origin().file(name if name.lower().endswith(".pth") else f"{name}.pth")
    check_outputs([file], [])
    if file.exists() and not overwrite:
        raise UserError(f"{file}: exists. Give another name, or add `overwrite` to `record`.")
    return file
