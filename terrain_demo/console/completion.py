"""Tab completion of commands, settings, values, keys and file names."""

import os
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from terrain_demo.base.errors import UserError
from terrain_demo.base.setting_kinds import FileName, OptionalFile
from terrain_demo.console.interpreter import Console
from terrain_demo.console.keys import KEYS, MOTIONS
from terrain_demo.console.script import quoted, statements
from terrain_demo.console.table import COMMANDS
from terrain_demo.settings import DECLARED, SPELLINGS
from terrain_demo.world.flight_files import SHIPPED_PATHS
from terrain_demo.world.tracks.formats import TRACK_SUFFIXES

_LAST_WORD = re.compile(r'((?:[^"]*"[^"]*")*[^"]*?)("[^"]*|[^\s;"]*)')
_SUFFIXES = {
    "exec": ".cfg",
    "writeconfig": ".cfg",
    **dict.fromkeys(("play", "path", "track"), " ".join([".pth", *TRACK_SUFFIXES, ".json", ".gz", ".zip"])),
    "record": ".pth",
}
_MAX_FILES = 5000


def complete(text: str, console: Console) -> tuple[str, list[str]]:
    """Complete the last word as far as it is unambiguous. Return the new text and any remaining choices."""
    match = _LAST_WORD.fullmatch(text)
    assert match
    before, word = match[1], match[2].removeprefix('"')
    try:
        words = (statements(f"{before} ?") or [[]])[-1][:-1]
    except UserError:
        return text, []
    fitting = sorted(
        {each for each in _candidates(words, word, console) if each.lower().startswith(word.lower())}
    )
    if len(fitting) == 1 and not fitting[0].endswith("/"):
        return f"{before}{quoted(fitting[0])} ", []
    if not fitting:
        return text, []
    shared = fitting[0][: len(os.path.commonprefix([each.lower() for each in fitting]))]  # noqa: RUF071
    return before + (quoted(shared).removesuffix('"') if shared else ""), fitting if len(fitting) > 1 else []


def _candidates(words: list[str], word: str, console: Console) -> list[str]:
    """Return the words that may follow `words`. `word` is the part that has been typed so far."""
    if not words:
        return [*filter(console.offers, COMMANDS), *DECLARED, *console.aliases]
    name, *given = words
    if name.upper() in SPELLINGS:
        kind = DECLARED[SPELLINGS[name.upper()]].metadata["kind"]
        if isinstance(kind, FileName | OptionalFile):
            return _files(word, name.lower())
        now = console.settings.written()[SPELLINGS[name.upper()]].strip('"')
        others = [*getattr(kind, "words", ()), *["auto"] * getattr(kind, "auto", False)]
        return list(getattr(kind, "options", None) or [now, *others])
    usage = (
        [each.strip("[].") for each in COMMANDS[name.lower()].usage.split()]
        if name.lower() in COMMANDS
        else []
    )
    wanted = usage[min(len(given), len(usage) - 1)] if usage else ""
    if wanted == "VALUE":
        return _candidates(given[:1], word, console)
    if wanted == "COMMANDS":
        return _candidates(given[1:], word, console) + ([] if given[1:] else list(MOTIONS))
    if wanted in ("FILE", "LAND", "SETTING=VALUE"):
        return _files(word, name.lower())
    names = list(console.aliases) if "alias" in name.lower() else [*COMMANDS, *DECLARED]
    return {"SETTING": list(DECLARED), "KEY": KEYS, "NAME": names, "overwrite": ["overwrite"]}.get(wanted, [])


def _files(word: str, command: str) -> list[str]:
    """Return the subfolders, and the files that suit a command, in the folder that `word` begins with."""
    folder, suffixes = word[: word.rfind("/") + 1], tuple(_SUFFIXES.get(command, "").split() or [""])
    found = []
    for place in [
        Path(folder),
        *([Path("paths"), SHIPPED_PATHS] if ".gpx" in suffixes and not folder else []),
    ]:
        with suppress(OSError, RuntimeError, ValueError), os.scandir(place.expanduser()) as entries:
            found += [
                folder + entry.name + "/" * entry.is_dir()
                for entry in islice(entries, _MAX_FILES)
                if not entry.name.startswith(".")
                and (entry.is_dir() or entry.name.lower().endswith(suffixes))
            ]
    return found
