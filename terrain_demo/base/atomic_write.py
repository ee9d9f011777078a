"""Writing a file whole or not at all: into a hidden draft beside it, which is then renamed."""

import os
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from terrain_demo.base.errors import UserError


@contextmanager
def atomic_write(
    file: Path, durable: bool = False, rename: Callable[[Path, Path], object] | None = None
) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `file` if the block ends without an error.

    With `durable`, the new file would outlive a power cut by the time that the block is left.
    `rename(draft, target)` may put the finished draft in place in its own way.
    """
    try:
        if is_stream(file):
            with file.open("wb") as stream:
                yield stream
            return
        _check_not_read_only(file)
        target = Path(os.path.realpath(file))
        with _draft_of(target) as draft:
            with draft.open("xb") as stream:
                yield stream
                with suppress(OSError):  # there is no old file, or this disk has no permissions
                    shutil.copymode(target, draft)
                if durable:
                    stream.flush()
                    os.fsync(stream.fileno())
            (rename or Path.replace)(draft, target)
        if durable:
            sync_folder(target.parent)
    except OSError as error:
        raise _unwritable(file, error) from error


def check_writable(file: Path) -> None:
    """Raise UserError now if `atomic_write` could not start on this file later."""
    if file.is_dir():
        raise UserError(f"{file}: is a folder. Give a file name.")
    if not file.parent.is_dir():
        raise UserError(f"{file}: cannot be written: there is no folder {file.parent}.")
    _check_not_read_only(file)
    if not is_stream(file):
        try:  # only trying tells, because os.access ignores Windows' access lists
            with _draft_of(Path(os.path.realpath(file))) as draft:
                draft.touch(exist_ok=False)
        except OSError as error:
            raise _unwritable(file, error) from error


def is_stream(file: Path) -> bool:
    """Return whether this is a pipe or a device, such as /dev/stdout, which cannot be renamed over."""
    return file.exists() and not file.is_file()


def sync_folder(folder: Path) -> None:
    """Wait until the names in a folder are on the disk. Windows has no call for this."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def exclusive(lock_file: Path) -> Iterator[bool]:
    """Try to take a lock, and yield whether that worked. The system frees it however the process ends."""
    from filelock import FileLock, Timeout  # slow to import

    lock, is_held_elsewhere = FileLock(lock_file, blocking=False, thread_local=False), False
    try:
        try:
            lock.acquire()
        except OSError as error:  # another holder has it, or the disk has no locks
            is_held_elsewhere = isinstance(error, Timeout)
        yield lock.is_locked
    finally:
        if not is_held_elsewhere:
            with suppress(OSError):  # Windows refuses, and filelock deletes it there on release
                lock_file.unlink()
        lock.release()


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    """Yield a free name beside the target, and delete whatever has that name afterwards.

    The usual name belongs to whoever holds its lock, so a draft that a killed writer left is found without
    listing the folder, which may hold a whole film's frames.
    """
    target.parent.stat()  # or filelock would make a folder that has gone
    stem = f".{target.name[:50]}"
    with exclusive(target.with_name(f"{stem}.lock")) as is_ours:
        draft = target.with_name(f"{stem}.part" if is_ours else f"{stem}.{uuid.uuid4().hex[:8]}.part")
        draft.unlink(missing_ok=True)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)


def _check_not_read_only(file: Path) -> None:
    if file.is_file() and not file.stat().st_mode & 0o222:  # renaming over it would not ask
        raise UserError(f"{file}: is read-only. Give another name.")


def _unwritable(file: Path, error: OSError) -> UserError:
    return UserError(f"{file}: cannot be written: {error.strerror or error}.")
