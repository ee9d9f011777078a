"""The commands that change the land, and keep those changes."""

import time
from collections.abc import Callable
from pathlib import Path

import platformdirs

from terrain_demo.console.interpreter import Console, Origin, Statement
from terrain_demo.console.script import count, may_overwrite, number
from terrain_demo.errors import UserError, counted
from terrain_demo.land.edits import AMOUNTS, Edit, Edits, checked_edit
from terrain_demo.land.ground import height_at
from terrain_demo.world.edits_file import SUFFIX, edits_text, read_edits, write_edits
from terrain_demo.world.world import World


class LandCommands:
    def __init__(self, console: Console, world: Callable[[], World]) -> None:
        self._console, self._world = console, world
        self._file: Path | None = None  # the one last saved or loaded
        self._kept: Edits = ()  # what would not be lost by quitting

    def do_crater(self, statement: Statement, *words: str) -> None:
        self.dig(self._edit("crater", *words), statement.origin)

    def do_raise(self, statement: Statement, *words: str) -> None:
        self.dig(self._edit("raise", *words), statement.origin)

    def do_flatten(self, statement: Statement, x: str, y: str, radius: str, height: str = "") -> None:
        edit = self._edit("flatten", x, y, radius, height or "0")
        level = edit.amount if height else float(height_at(self._world().land, edit.x, edit.y))
        self.dig(checked_edit(*edit[:4], level), statement.origin)

    def dig(self, edit: Edit, origin: Origin) -> None:
        works = self._world().works
        is_in_the_cfg = not origin.is_trusted and works.own == self._kept  # so it need not be rescued
        works.dig(edit, origin.is_trusted, loudly=self._console.has_frames)
        if is_in_the_cfg:
            self._kept = works.own

    def do_undo(self, statement: Statement, edits: str = "1") -> None:
        works = self._world().works
        if not works.own:
            raise UserError("there is no edit to undo.")
        was_kept = works.own == self._kept
        if not (was_kept or statement.origin.is_trusted):
            raise UserError("that would drop edits that are not saved.")
        works.replace(works.own[: -count(edits, "COUNT")])
        if not statement.origin.is_trusted:
            self._kept = works.own

    def do_save(self, _: Statement, name: str = "", overwrite: str = "") -> None:
        world = self._world()
        usual = self._file or Path(Path(world.name).stem + SUFFIX)
        file = _with_suffix(Origin().file(name)) if name else usual
        edits, is_forced = world.works.all_dug, may_overwrite(overwrite)
        if file.exists():
            try:
                there = read_edits(file).edits
            except UserError:
                raise UserError(
                    f"{file}: is not a file of edits, and is never replaced. Give another name."
                ) from None
            if not (is_forced or file.resolve() == self._file or there == edits[: len(there)]):
                raise UserError(f"{file}: holds other edits. Give another name, or add `overwrite`.")
        write_edits(file, edits, world.name, world.fingerprint)
        self._file, self._kept = file.resolve(), world.works.own
        self._console.print(f"Saved {counted(len(edits), 'edit')} in {self._file}")

    def do_load(self, statement: Statement, name: str) -> None:
        world, file = self._world(), statement.origin.file(name)
        file = file if file.is_file() else _with_suffix(file)
        saved = read_edits(file)
        if not statement.origin.is_trusted and world.works.own != self._kept:
            raise UserError("that would drop edits that are not saved.")
        if saved.fingerprint not in ("", world.fingerprint):
            self._console.print(f"{file}: was saved over other ground ({saved.land}), and may not fit.", True)
        self.rescue()
        world.works.replace(saved.edits)
        self._file, self._kept = file.resolve(), saved.edits

    def rescue(self) -> None:
        """Before the edits are dropped: keep any that are not saved, and say where."""
        world = self._world()
        edits = world.works.own
        if world.works.is_shared:  # nothing can drop them now, and joining will come here again
            return
        if edits not in ((), self._kept, world.works.on_server):
            folder = platformdirs.user_state_path("terrain-demo", appauthor=False)
            moment = time.strftime("%Y%m%d-%H%M%S") + f"-{time.time_ns() % 10**6:06}"
            file = folder / f"{Path(world.name).stem[:60]}-{moment}{SUFFIX}"
            try:
                folder.mkdir(parents=True, exist_ok=True)
                write_edits(file, edits, world.name, world.fingerprint)
                self._console.print(
                    f'Unsaved edits are kept in {file}\nTo have them back: load "{file}"', True
                )
            except (OSError, UserError) as error:
                text = edits_text(edits, world.name, world.fingerprint)
                self._console.print(
                    f"Unsaved edits cannot be kept ({error}) Copy this into a file:\n{text}", True
                )
        self._file, self._kept = None, edits

    def _edit(self, kind: str, *words: str) -> Edit:
        return checked_edit(kind, *map(number, words, ("X", "Y", "RADIUS", AMOUNTS[kind])))


def _with_suffix(file: Path) -> Path:
    return file if file.suffix else Path(f"{file}{SUFFIX}")
