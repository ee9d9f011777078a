"""The commands that change the land, and keep those changes."""

from collections.abc import Callable
from pathlib import Path

from terrain_demo.base.errors import UserError, counted
from terrain_demo.base.journal import Lists
from terrain_demo.camera.unsaved_work import edits_work, keep
from terrain_demo.console.interpreter import Console, Origin, Statement
from terrain_demo.console.script import count, name_and_overwrite, number
from terrain_demo.terrain.edits import AMOUNTS, Edit, Edits, checked_edit
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.edits_file import SUFFIX, edits_text, read_edits, write_edits
from terrain_demo.world.world import World


class LandCommands:
    """The handlers that edit the land, undo, save and load. They also track which edits are unsaved."""

    def __init__(self, console: Console, world: Callable[[], World]) -> None:
        self._console, self._world = console, world
        self._file: Path | None = None  # the one last saved or loaded
        self._file_content = b""  # what it held then
        self._safe_edits: Edits = ()  # the edits that quitting would not lose

    def do_crater(self, statement: Statement, *words: str) -> None:
        self.dig(self._edit("crater", *words), statement.origin)

    def do_raise(self, statement: Statement, *words: str) -> None:
        self.dig(self._edit("raise", *words), statement.origin)

    def do_flatten(self, statement: Statement, x: str, y: str, radius: str, height: str = "") -> None:
        edit = self._edit("flatten", x, y, radius, height or "0")
        level = edit.amount if height else float(height_at(self._world().land, edit.x, edit.y))
        self.dig(checked_edit(*edit[:4], level), statement.origin)

    def dig(self, edit: Edit, origin: Origin) -> None:
        """Make an edit on behalf of a statement from `origin`."""
        history = self._world().history
        is_in_the_cfg = not origin.is_trusted and history.own == self._safe_edits  # so it is not unsaved work
        history.dig(edit, origin.is_trusted, with_blast=self._console.has_frames)
        if is_in_the_cfg:
            self._safe_edits = history.own

    def do_undo(self, statement: Statement, edits: str = "1") -> None:
        history = self._world().history
        if not history.own:
            raise UserError("there is no edit to undo.")
        was_kept = history.own == self._safe_edits
        if not (was_kept or statement.origin.is_trusted):
            raise UserError("that would drop edits that are not saved.")
        history.replace(history.own[: -count(edits, "COUNT")])
        if not statement.origin.is_trusted:
            self._safe_edits = history.own

    def do_save(self, _: Statement, *words: str) -> None:
        world, (name, overwrite) = self._world(), name_and_overwrite(words)
        usual = self._file or Path(Path(world.name).stem + SUFFIX)
        file = _with_suffix(Origin().file(name)) if name else usual
        edits = world.history.all_dug
        if file.exists():
            self._check_replaceable(file, edits, overwrite)
        write_edits(file, edits, world.name, world.fingerprints.ground)
        self._note_saved(file, edits_text(edits, world.name, world.fingerprints.ground).encode())
        self._console.print(f"Saved {counted(len(edits), 'edit')} in {self._file}")

    def do_load(self, statement: Statement, name: str) -> None:
        world, file = self._world(), statement.origin.file(name)
        file = file if file.is_file() else _with_suffix(file)
        saved, seen = read_edits(file), file.read_bytes()
        if not statement.origin.is_trusted and world.history.own != self._safe_edits:
            raise UserError("that would drop edits that are not saved.")
        if saved.fingerprint and not world.fingerprints.fit(saved.fingerprint):
            self._console.print(f"{file}: was saved over other ground ({saved.land}), and may not fit.", True)
        self.put_aside()
        world.history.replace(saved.edits)
        self._note_saved(file, seen)

    def unsaved(self) -> Lists:
        """Return the edits unless they are safe elsewhere. The journal's thread calls this."""
        history = self._world().history
        return self._as_work((*history.own, *history.unconfirmed))

    def _as_work(self, edits: Edits) -> Lists:
        """Return edits in the journal's form, or nothing if they are safe elsewhere."""
        world = self._world()
        if edits in ((), self._safe_edits, world.history.on_server):
            return {}
        return edits_work(world.name, world.fingerprints.ground, edits)

    def put_aside(self, is_ending: bool = False) -> None:
        """Keep any unsaved edits in a file before they are dropped, and say where."""
        world = self._world()
        if world.history.is_shared:  # nothing can drop them now, and joining will come here again
            return
        try:
            said = keep(work, is_ending) if (work := self._as_work(world.history.own)) else ""
            self._safe_edits = world.history.own
        except UserError as error:
            text = edits_text(world.history.own, world.name, world.fingerprints.ground)
            said = f"Unsaved edits cannot be kept ({error}) Copy this into a file:\n{text}"
        self._file = None
        if said:
            self._console.print(said, is_error=True)

    def _check_replaceable(self, file: Path, edits: Edits, overwrite: bool) -> None:
        """Raise UserError if saving `edits` in an existing file would lose what it holds."""
        try:
            there = read_edits(file).edits
        except UserError:
            raise UserError(
                f"{file}: is not a file of edits, and is never replaced. Give another name."
            ) from None
        if file.resolve() == self._file:
            is_safe = file.read_bytes() == self._file_content
            fault = "has changed since you loaded or saved it"
        else:
            is_safe, fault = there == edits[: len(there)], "holds other edits"
        if not (is_safe or overwrite):
            raise UserError(f"{file}: {fault}. Give another name, or add `overwrite`.")

    def _note_saved(self, file: Path, content: bytes) -> None:
        self._file, self._file_content, self._safe_edits = file.resolve(), content, self._world().history.own

    def _edit(self, kind: str, *words: str) -> Edit:
        return checked_edit(kind, *map(number, words, ("X", "Y", "RADIUS", AMOUNTS[kind])))


def _with_suffix(file: Path) -> Path:
    return file if file.suffix else Path(f"{file}{SUFFIX}")
