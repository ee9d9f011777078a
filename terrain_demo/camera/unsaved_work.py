"""Unsaved edits and recordings: in a journal while they are made, and in an ordinary file once they are left.

Work is a few named lists (`edits_work`, `Recorder.work`). `keep` turns those into a .edits or .pth file in
the state folder, whether they come from memory or from the journal of a run that was killed.
"""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from terrain_demo.base.atomic_write import atomic_write, exclusive
from terrain_demo.base.errors import UserError, counted
from terrain_demo.base.folders import user_state
from terrain_demo.base.journal import Journal, Lists, lock_of, replay
from terrain_demo.base.outputs import unused_name
from terrain_demo.camera.recorder import Recorder
from terrain_demo.terrain.edits import Edits, checked_edit
from terrain_demo.world.edits_file import SUFFIX, write_edits


def edits_work(land: str, fingerprint: str, edits: Edits) -> Lists:
    """Return edits over the named land, in the form that a journal and `keep` take."""
    return {"land": (land, fingerprint), "edits": edits}


def open_journal(read: Callable[[], Lists]) -> Journal:
    """Start a journal of what `read` returns, which is empty while there is nothing to lose."""
    return Journal(_journals() / f"{uuid.uuid4().hex}.journal", read)


def keep(work: Lists, tells_next_window: bool, made: float | None = None) -> str:
    """Write work to a new file in the state folder. Return sentences that say how to get it back.

    A run that is ending may have no terminal that anyone reads, so the next window can repeat them.
    """
    text = _write(work, made)
    if tells_next_window:
        with suppress(OSError, UserError):
            _journals().mkdir(exist_ok=True)
            with atomic_write(_journals() / f"{time.time_ns()}.notice", durable=True) as stream:
                stream.write(text.encode(errors="replace"))
    return text


def recover() -> list[str]:
    """Keep the work in each journal that a run abandoned. Return what to tell the user about each."""
    found = []
    for file in sorted(_journals().glob("*.journal")):
        with exclusive(lock_of(file)) as is_abandoned:
            if is_abandoned and file.exists():
                found.append(_recover(file))
    return list(filter(None, found))


def take_notices() -> list[str]:
    """Return what earlier runs left for the next window to say, and forget it."""
    texts = []
    for file in sorted(_journals().glob("*.notice")):
        with suppress(OSError):  # another window was quicker
            texts.append(file.read_text("utf-8", "replace"))
            file.unlink()
    return texts


def _write(work: Lists, made: float | None) -> str:
    """Write work as a .pth or .edits file named by the time `made`, and return the message about it."""
    moment = time.strftime("%Y%m%d-%H%M%S", time.localtime(made))
    try:
        user_state().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{user_state()}: cannot be made: {error.strerror}.") from error

    def new_file(name: str, suffix: str) -> Path:
        return unused_name(user_state() / f"{Path(name).stem[:50]}-{moment}{suffix}")

    if "recording" in work:
        recorder = Recorder.restored(work)
        saved = recorder.save(file := new_file(recorder.name, ".pth"))
        return f'An unsaved recording is kept. {saved}\nTo have it back: play "{file}"'
    (land, fingerprint), edits = work["land"], tuple(checked_edit(*each) for each in work["edits"])
    if not str.isprintable(fingerprint):
        raise ValueError("that is no fingerprint")
    write_edits(file := new_file(land, SUFFIX), edits, land, fingerprint)
    return (
        f"Unsaved edits are kept in {file}\n"
        f'To have them back ({counted(len(edits), "edit")} over {land}): load "{file}"'
    )


def _recover(file: Path) -> str:
    losses: list[str] = []
    try:
        work = replay(file, lambda: losses.append(f"{file}: was damaged, so a part of its work is lost.\n"))
        has_work = work.get("edits") or work.get("samples")  # a crash can come before the first whole line
        text = keep(work, True, file.stat().st_mtime) if has_work else ""
        file.unlink()
    except (OSError, UserError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        if isinstance(error.__cause__ or error, OSError):
            return f"{file}: holds unsaved work, which cannot be taken out of it yet: {error}"
        with suppress(OSError):
            file = file.rename(file.with_suffix(".damaged"))
        return f"{file}: held unsaved work, but is damaged."
    return "".join(losses) + text


def _journals() -> Path:
    return user_state() / "journal"
