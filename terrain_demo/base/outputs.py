"""The files that commands produce. An output replaces only what this program wrote there before.

A register in the state folder holds the size and hash of each output, by its path. So every format is treated
alike, and an output that someone has edited since counts as theirs. Recordings, saved edits and screenshots
are never entered, because they cannot be made again.
"""

import hashlib
import itertools
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import BinaryIO

from terrain_demo.base.atomic_write import atomic_write, check_writable
from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import user_state


def check_outputs(
    outputs: Iterable[Path | None], inputs: Iterable[Path | None] = (), overwrite: bool = False
) -> None:
    """Refuse a hopeless or harmful output before any time is spent on it. No output may be an input."""
    taken = list(filter(None, inputs))
    for file in filter(None, outputs):
        if any(_is_same(file, other) for other in taken):
            raise UserError(f"{file}: this command already reads or writes that file. Give another name.")
        check_writable(file)
        if not (overwrite or _is_replaceable(file)):
            raise UserError(
                f"{file}: exists, and terrain-demo did not write it, or it has changed since. "
                "Give another name, or add --overwrite."
            )
        taken.append(file)


def write_output(file: Path, overwrite: bool = False) -> AbstractContextManager[BinaryIO]:
    """Open an output as `atomic_write` does, and enter it in the register.

    If a finished output cannot take its name, it is kept under another, and a UserError says which.
    """

    def rename(draft: Path, target: Path) -> None:
        entry = _entry_for(draft)
        try:
            if not (overwrite or _is_replaceable(target)):
                raise FileExistsError(0, "another file has taken that name")
            draft.replace(target)
        except OSError as error:  # on Windows, a player or viewer that has the old file open is enough
            kept = draft.rename(unused_name(target))
            raise UserError(f"{file}: cannot be replaced: {error.strerror}. The new one is {kept}") from error
        with suppress(OSError):  # then the next run needs --overwrite, which loses nothing
            (record := _record_of(target)).parent.mkdir(parents=True, exist_ok=True)
            record.write_bytes(entry)

    return atomic_write(file, rename=rename)


def unused_name(file: Path) -> Path:
    """Return `file` if nothing has that name, or else the first free one of NAME-2, NAME-3 and so on."""
    numbered = (file.with_stem(f"{file.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([file], numbered) if not os.path.lexists(each))


def _is_replaceable(file: Path) -> bool:
    """Return whether nothing would be lost: the file is absent, empty, a stream, or as we wrote it."""
    if not (file.is_file() and (size := file.stat().st_size)):
        return True
    try:
        entry = _record_of(file).read_bytes()
        return entry.startswith(b"%d " % size) and entry == _entry_for(file)
    except OSError:
        return False


def _record_of(file: Path) -> Path:
    path = os.fsencode(os.path.normcase(os.path.realpath(file)))
    return user_state() / "outputs" / hashlib.sha256(path).hexdigest()[:32]


def _entry_for(file: Path) -> bytes:
    with file.open("rb") as stream:
        return f"{file.stat().st_size} {hashlib.file_digest(stream, 'sha256').hexdigest()}".encode()


def _is_same(a: Path, b: Path) -> bool:
    try:
        return a.samefile(b)  # where the system ignores letter case, names would not tell
    except OSError:
        return os.path.realpath(a) == os.path.realpath(b)
