"""Keeping the window's unsaved edits and its recording on disk as they are made."""

from contextlib import suppress

from terrain_demo.app.changes import Changes
from terrain_demo.app.messages import Messages
from terrain_demo.base.errors import UserError
from terrain_demo.camera.unsaved_work import open_journal, recover, take_notices
from terrain_demo.console.interpreter import Console

_NOTICE_SECONDS = 30.0


class Autosave:
    """Runs a journal for the edits and one for the recording, and shows what earlier runs left."""

    def __init__(self, console: Console, messages: Messages, changes: Changes) -> None:
        self._console, self._changes = console, changes
        self._journals = [
            open_journal(commands.unsaved) for commands in (changes.land_commands, changes.flight_commands)
        ]
        self._has_warned = False
        if found := "\n".join(dict.fromkeys([*recover(), *take_notices()])):
            console.print(found, is_error=True)
            messages.clear()
            messages.show(found, True, _NOTICE_SECONDS)

    def warn_of_failure(self) -> None:
        """Say so, once, when the journal stops working. Call it every frame."""
        failure = next((journal.failure for journal in self._journals if journal.failure), None)
        if failure and not self._has_warned:
            folder = self._journals[0].file.parent
            self._console.print(
                f"Your work cannot be kept in {folder} as you go: {failure.strerror}. Use `save` and `stop`.",
                is_error=True,
            )
        self._has_warned = bool(failure)

    def close(self) -> None:
        """Turn the work into ordinary files. Whatever fails here stays in its journal for the next start."""
        try:
            for journal in self._journals:
                journal.sync()
            for commands in (self._changes.flight_commands, self._changes.land_commands):
                with suppress(OSError, UserError):  # such as a terminal that has gone
                    commands.put_aside(is_ending=True)
        finally:
            for journal in self._journals:
                journal.close()
