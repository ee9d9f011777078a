"""The commands that move the camera, shoot from it and record it."""

from collections.abc import Callable
from pathlib import Path

from terrain_demo.base.atomic_write import check_writable
from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import WORLD_LIMIT, Pose
from terrain_demo.base.journal import Lists
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.pilot import Pilot
from terrain_demo.camera.recorder import Recorder
from terrain_demo.camera.unsaved_work import keep
from terrain_demo.console.interpreter import Console, Origin, Statement
from terrain_demo.console.script import name_and_overwrite, number
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.flight_files import track_under
from terrain_demo.world.location import locate
from terrain_demo.world.shots import shot_from


class FlightCommands:
    """Moves the camera, plays paths, fires, and records."""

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

    def do_walk(self, _: Statement) -> None:
        self._pilot.walk()

    def do_fly(self, _: Statement) -> None:
        self._pilot.fly()

    def do_goto(self, _: Statement, first: str, second: str, *rest: str) -> None:
        pose, land = self._pilot.pose, self._pilot.world.land
        given = list(map(number, rest, ("Z", "HEADING", "PITCH")))
        x, y, z = locate(self._pilot.world, first, second, *given[:1])
        given[:1] = [z] if given else []
        if max(map(abs, (x, y, *given))) > WORLD_LIMIT:
            raise UserError(f"the world ends {WORLD_LIMIT:,.0f} m from the origin.")
        above = float(height_at(land, x, y)) + max(100.0, 10 * max(land.cell))
        z, heading, pitch = [*given, *(above, pose.heading, -15.0)[len(given) :]]
        stays_on_foot = self._pilot.on_foot and not given
        self._pilot.take_over(Pose((x, y, z), heading % 360, min(max(pitch, -90), 90)))
        if stays_on_foot:
            self._pilot.walk()

    def do_play(self, statement: Statement, name: str = "") -> None:
        pilot, settings = self._pilot, self._console.settings
        track = track_under(name, statement.origin.folder) if name else None
        if track and (name, statement.origin.folder) != (settings.path, settings.path_folder):
            # A track is opened with the land, on a thread.
            settings.set("PATH", name, statement.origin.folder)
            return
        pilot.play(path_for(pilot.world, name, statement.origin.folder) if name else pilot.flight.path)

    def do_tour(self, _: Statement) -> None:
        self._pilot.play_tour()

    def do_record(self, _: Statement, *words: str) -> None:
        if self._pilot.recorder:
            raise UserError(f"{self._file} is being recorded. `stop` ends it.")
        name, self._overwrite = name_and_overwrite(words)
        if not name:
            raise UserError("give the recording a name.")
        self._file = _new_path_file(name, self._overwrite)
        self._pilot.take_over()
        self._pilot.recorder = Recorder(self._file.name, self._pilot.pose, self._pilot.world.land.edits)
        self._console.print(
            f"Recording {self._file}. Fly, or mark views one at a time with K. `stop` ends it."
        )

    def do_key(self, _: Statement, seconds: str = "") -> None:
        gap = number(seconds, "SECONDS") if seconds else None
        if gap is not None and not 0.01 <= gap <= 3600:
            raise UserError("SECONDS must be from 0.01 to 3600.")
        self._console.print(f"Marked view {self._recorder().mark(self._pilot.pose, gap)}.")

    def do_stop(self, _: Statement | None, name: str = "") -> None:
        """Save the recording and end it. If it cannot be saved, it continues."""
        recorder = self._recorder()
        recorder.step(0.0, self._pilot.pose, self._pilot.world.land.edits)
        said = recorder.save(_new_path_file(name or str(self._file), self._overwrite and not name))
        self._pilot.recorder = None
        self._console.print(said)

    def unsaved(self) -> Lists:
        """Return the recording that is under way, if any. The journal's thread calls this."""
        recorder = self._pilot.recorder
        return recorder.work() if recorder else {}

    def put_aside(self, is_ending: bool = False) -> None:
        """Save any recording before its flight is dropped, as unsaved work if its own name is taken."""
        try:
            if self._pilot.recorder:
                self.do_stop(None)
        except UserError as error:
            said, self._pilot.recorder = keep(self.unsaved(), is_ending), None
            self._console.print(f"{error}\n{said}", is_error=True)

    def _recorder(self) -> Recorder:
        if self._pilot.recorder is None:
            raise UserError("nothing is being recorded. `record NAME` starts.")
        return self._pilot.recorder


def _new_path_file(name: str, overwrite: bool) -> Path:
    file = Origin().file(name if name.lower().endswith(".pth") else f"{name}.pth")
    check_writable(file)
    if file.exists() and not overwrite:
        raise UserError(f"{file}: exists. Give another name, or add `overwrite` to `record`.")
    return file
