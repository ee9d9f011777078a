"""The hidden file beside an output, in which it is written until it is whole.

A draft belongs to whoever holds its lock, which the system lets go of however a process ends. The lock is a
file of its own, since on a Windows share a locked file cannot be written by ffmpeg. Drafts are numbered, so
that finding a killed writer's needs no listing of the folder, which may hold a whole film's frames.
"""

import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_NUMBERED = 8


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A free name that no other writer touches. Whatever has that name afterwards is deleted."""
    *numbered, spare = (
        target.with_name(f".{target.name[:50]}.{mark}.part")
        for mark in (*range(_NUMBERED), uuid.uuid4().hex[:8])
    )
    for draft in numbered:
        if os.path.lexists(draft.with_suffix(".lock")):
            with ExitStack() as locks:
                _claim(draft, locks)
    with ExitStack() as locks:
        draft = next((each for each in numbered if _claim(each, locks)), spare)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)


def _claim(draft: Path, locks: ExitStack) -> bool:
    """Lock the name, unless a live writer has it, and delete what a dead one left there."""
    if sys.platform == "win32":
        return False
    import fcntl

    lock = draft.with_suffix(".lock")
    try:
        held = os.open(lock, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK, 0o666)
        locks.callback(os.close, held)
        try:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if not isinstance(error, BlockingIOError):  # this disk has no locks
                lock.unlink()
            return False
        if not os.path.samestat(os.fstat(held), lock.lstat()):  # its last holder has just deleted it
            return False
        locks.callback(lock.unlink, missing_ok=True)
        draft.unlink(missing_ok=True)
    except OSError:
        return False
    return True
