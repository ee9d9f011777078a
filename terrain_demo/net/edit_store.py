"""The file in which a server keeps its edits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import user_state
from terrain_demo.terrain.edits import Edits
from terrain_demo.world.edits_file import SUFFIX, read_edits, write_edits
from terrain_demo.world.world import World


class EditStore:
    """A server's edits file. It never overwrites edits that another program has put there."""

    def __init__(self, file: Path, world: World) -> None:
        self.file, self._world = file, world
        self._seen = self._stamp()
        self.edits = self._read()

    def save(self, edits: Edits) -> None:
        """Write the edits so that they survive a power cut, or raise UserError."""
        try:
            if self._stamp() != self._seen:
                there = self._read()
                if there not in (self.edits[: len(there)], edits[: len(there)]):
                    raise UserError(f"{self.file}: something else has put other edits in it. Move it away.")
            write_edits(self.file, edits, self._world.name, self._world.fingerprints.ground)
            self._seen = self._stamp()
        except OSError as error:
            raise UserError(f"{self.file}: cannot be written: {error.strerror}.") from None
        self.edits = edits

    def _read(self) -> Edits:
        if not self.file.exists() or (self.file.is_file() and not self.file.stat().st_size):
            return ()
        try:
            saved = read_edits(self.file)
        except UserError as error:
            raise UserError(f"{error} A server replaces nothing but a sound file of edits.") from None
        if not self._world.fingerprints.fit(saved.fingerprint):
            raise UserError(
                f"{self.file}: was not saved over this ground ({saved.land or 'it names no land'!r:.60}). "
                "Give --edits another name; `load` can then copy these edits in."
            )
        return saved.edits

    def _stamp(self) -> tuple[int, ...]:
        """Return values that change whenever the file does."""
        if not self.file.exists():
            return ()
        facts = self.file.stat()
        return facts.st_ino, facts.st_size, facts.st_mtime_ns


@contextmanager
def open_edit_store(given: Path | None, world: World) -> Iterator[EditStore]:
    """Lock and open the given file, or the land's own in the state folder. A kill releases the lock too."""
    file = (given or user_state() / f"server-{world.fingerprint[:16]}{SUFFIX}").resolve()
    lock = FileLock(file.with_name(f".{file.name}.lock"), blocking=False)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UserError(f"{file}: another server is using it. Give this one its own with --edits.") from None
    except OSError as error:
        raise UserError(f"{file}: cannot be written: {error.strerror}. Give another with --edits.") from None
    try:
        yield EditStore(file, world)
    finally:
        lock.release()
