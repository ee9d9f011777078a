"""Reading and writing .pth files."""

import math
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import yaml

from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.base.document import Value, read_document
from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import WORLD_LIMIT, Point
from terrain_demo.base.setting_kinds import read_hour
from terrain_demo.base.text_file import TEXT_LIMIT, read_start
from terrain_demo.camera.path import CLEARANCE, FlightPath, Key
from terrain_demo.sky.weather import WEATHERS
from terrain_demo.terrain.edits import AMOUNTS, MAX_EDITS
from terrain_demo.world.edit_history import Event
from terrain_demo.world.edits_file import edit_text, read_edit
from terrain_demo.world.flight_files import track_named_in
from terrain_demo.world.tracks.formats import TRACK_FORMATS

MAX_KEYS = 20_000
_MIN_STEP = 1e-4  # seconds between keys
_MAX_HOUR = 1e6
_CLEARANCES = 0.1, 10_000.0  # metres


def read_path(file: Path, height_scale: float = 1.0) -> FlightPath:
    """Read a .pth file, multiplying the height of each key by `height_scale`."""
    if file.suffix.lower() != ".pth" and file.is_file() and not _has_keys(file):
        raise UserError(
            f"{file}: is neither a path nor a track. Give a .pth file, or a {TRACK_FORMATS} file, "
            "which may be gzipped or alone in a zip."
        )
    return _parse_path(read_document(file), height_scale)


def write_path(file: Path, path: FlightPath) -> None:
    """Write a .pth file that would outlive a power cut."""
    data = encode_path(path, file)
    with atomic_write(file, durable=True) as stream:
        stream.write(data)


def encode_path(path: FlightPath, file: Path) -> bytes:
    """Return the bytes of a .pth file. A path that `read_path` would refuse is refused here."""
    lines = ["version: 1", f"loop: {str(path.loop).lower()}"]
    lines += [f"clearance: {path.clearance:.10g}"] if path.clearance != CLEARANCE else []
    lines += [f"track: {_track_text(path.track, file)}"] if path.track else []
    lines += ["keys:", *map(_key_text, path.keys)]
    lines += ["events:   # x, y, radius, and depth or height"] if path.events else []
    start = path.keys[0].t
    lines += [f"  - {{t: {start + event.t:.10g}, {edit_text(event.edit)}}}" for event in path.events]
    data = "\n".join([*lines, ""]).encode()
    try:
        if len(data) > TEXT_LIMIT:
            raise UserError(f"{file}: is over the limit of {TEXT_LIMIT // 2**20} MB for a text file.")
        node = yaml.compose(data, yaml.CSafeLoader)
        assert node is not None
        _parse_path(Value(file, node, "the file"))
    except UserError as error:
        raise UserError(f"{error} This flight is not saved, since it could not be read again.") from error
    return data


def _has_keys(file: Path) -> bool:
    return b"keys" in read_start(file, TEXT_LIMIT).replace(b"\0", b"").lower()  # UTF-16 has zero bytes


def _parse_path(document: Value, height_scale: float = 1.0) -> FlightPath:
    fields = document.fields(["keys"], ["version", "loop", "clearance", "track", "events"])
    keys: list[Key] = []
    for entry in fields["keys"].items(MAX_KEYS):
        key = _key(entry)
        if keys and key.t < keys[-1].t + _MIN_STEP:
            raise entry.error(f"t must grow from key to key, but {key.t:g} follows {keys[-1].t:g}.")
        keys.append(replace(key, at=(key.at[0], key.at[1], key.at[2] * height_scale)))
    if not keys:
        raise fields["keys"].error("a path needs at least one key, such as {t: 0, at: [0, 0, 500]}.")
    events = map(_event, fields["events"].items(MAX_EDITS)) if "events" in fields else ()
    clearance = fields["clearance"].number(*_CLEARANCES) if "clearance" in fields else CLEARANCE
    loop = "loop" in fields and fields["loop"].flag()
    return FlightPath(document.file.name, keys, loop, events, clearance, track_named_in(document))


def _track_text(track: Path, file: Path) -> str:
    """Return a track's name from the path file's folder, so that the two can be moved together."""
    name = track.resolve()
    with suppress(ValueError):  # on Windows, it may be on another drive
        name = Path(os.path.relpath(name, file.resolve().parent))
    return yaml.safe_dump(name.as_posix(), default_style='"', allow_unicode=True, width=math.inf).strip()


def _key_text(key: Key) -> str:
    def text(value: float | Point | str) -> str:
        if isinstance(value, str):
            return value
        return (
            f"[{', '.join(map(text, value))}]"
            if isinstance(value, tuple)
            else f"{round(value, 6) + 0.0:.15g}"
        )

    given = {
        name: value for name, value in vars(key).items() if value is not None and (name != "roll" or value)
    }
    return f"  - {{{', '.join(f'{name}: {text(value)}' for name, value in given.items())}}}"


def _event(entry: Value) -> Event:
    fields = entry.fields(["t"], AMOUNTS)
    return Event(fields["t"].number(0, 1e6), read_edit(entry, fields))


def _key(entry: Value) -> Key:
    fields = entry.fields(["t", "at"], ["heading", "pitch", "roll", "look_at", "hour", "weather", "progress"])
    if "look_at" in fields and ("heading" in fields or "pitch" in fields):
        raise entry.error("give either look_at, or heading and pitch, but not both.")
    return Key(
        t=fields["t"].number(0, 1e6),
        at=_point(fields["at"]),
        heading=fields["heading"].number(-1e6, 1e6) if "heading" in fields else None,
        pitch=fields["pitch"].number(-90, 90) if "pitch" in fields else None,
        roll=fields["roll"].number(-1e6, 1e6) if "roll" in fields else 0.0,
        look_at=_point(fields["look_at"]) if "look_at" in fields else None,
        hour=_hour(fields["hour"]) if "hour" in fields else None,
        weather=fields["weather"].choice(WEATHERS) if "weather" in fields else None,
        progress=fields["progress"].number(0, 1) if "progress" in fields else None,
    )


def _hour(value: Value) -> float:
    text = value.text()
    with suppress(ValueError):
        if abs(hour := read_hour(text)) <= _MAX_HOUR:
            return hour
    raise value.error(f"hour must be a number such as 18.5, or a time such as 18:30, not {text!r:.60}.")


def _point(value: Value) -> Point:
    x, y, z = value.numbers(3, -WORLD_LIMIT, WORLD_LIMIT)
    return x, y, z
