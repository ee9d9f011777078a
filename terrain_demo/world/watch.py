"""Noticing that a world's files have been saved."""

from pathlib import Path

_POLL_SECONDS = 0.2


class Watch:
    """Polls some files for changes to their modification time or size."""

    def __init__(self, files: list[Path]) -> None:
        self._files = list(files)
        self._loaded = self._seen = self._stamps()
        self._waited = 0.0

    def add(self, files: list[Path]) -> None:
        """Watch more files, without losing a pending change to those already watched."""
        new = [file for file in files if file not in self._files]
        self._files += new
        self._loaded = self._loaded + [_stamp(file) for file in new]

    def changed(self, seconds: float) -> bool:
        """Return True once for each change, after the files have settled, since editors save in steps.

        `seconds` is the time since the last call.
        """
        self._waited += seconds
        if self._waited < _POLL_SECONDS:
            return False
        self._waited = 0.0
        before, self._seen = self._seen, self._stamps()
        if self._seen == before != self._loaded:
            self._loaded = self._seen
            return True
        return False

    def _stamps(self) -> list[tuple[int, int] | None]:
        return [_stamp(file) for file in self._files]


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
