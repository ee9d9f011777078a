"""Where the program's own files are: those that it ships, its caches and its state."""

import os
from pathlib import Path, PureWindowsPath

import platformdirs

_PACKAGE = Path(__file__).parents[1]
# A wheel carries data/ and paths/ inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent


def as_path(name: str) -> Path:
    """Return a file name as a path, taking Windows' backslashes as separators on every system."""
    return Path(PureWindowsPath(name).as_posix())


def user_cache(part: str) -> Path:
    """Return a folder in the user's cache. XDG_CACHE_HOME moves it on every system, as messages advise."""
    if (home := Path(os.environ.get("XDG_CACHE_HOME", ""))).is_absolute():
        return home / "terrain-demo" / part
    return platformdirs.user_cache_path("terrain-demo", appauthor=False) / part


def user_state() -> Path:
    """Return the folder that holds unsaved work, a server's edits and the register of outputs."""
    return platformdirs.user_state_path("terrain-demo", appauthor=False)
