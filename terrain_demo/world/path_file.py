"""Finding, reading and writing .pth files."""

import filecmp
from dataclasses import replace
from pathlib import Path

from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.document import Value, read_document
from terrain_demo.errors import UserError, suggestion
from terrain_demo.files import SHIPPED, as_path
from terrain_demo.geometry import WORLD_LIMIT, Point
from terrain_demo.land.edits import AMOUNTS, MOST_EDITS
from terrain_demo.world.edits_file import edit_text, read_edit
from terrain_demo.world.path import Event, FlightPath, Key

SHIPPED_PATHS = SHIPPED / "paths"
MOST_KEYS = 20_000
_LEAST_STEP = 1e-4  # seconds between keys


def find_path(name: str, folder: Path = Path()) -> Path:
    """The file as named or, in any letter case and with or without .pth, in `folder`, paths/ or ours."""
    named = as_path(name)
    places = [folder / named.parent, folder / "paths" / named.parent, named.parent, "paths" / named.parent]
    if named.parent in (Path(), Path("paths")):
        places.append(SHIPPED_PATHS)
    try:
        if (folder / name).is_file():
            return folder / name
        files = [file for place in places for file in sorted(place.glob("*.[pP][tT][hH]"))]
    except OSError as error:
        raise UserError(f"{name}: cannot be read: {error.strerror}.") from error
    for file in files:
        if named.name.casefold() in (file.name.casefold(), file.stem.casefold()):
            return file
    shipped = ", ".join(file.name for file in sorted(SHIPPED_PATHS.glob("*.pth")))
    nearest = suggestion(named.name, [file.name for file in files])
    raise UserError(f"{name}: there is no such path file.{nearest} Built in: {shipped}.")


def is_shipped(file: Path) -> bool:
    """By what it holds: an installed program that is run in a checkout finds that folder's copies first."""
    return bool(filecmp.cmpfiles(file.parent, SHIPPED_PATHS, [file.name], shallow=False)[0])


def read_path(file: Path, height_scale: float = 1.0) -> FlightPath:
    fields = read_document(file).fields(["keys"], ["version", "loop", "events"])
    keys: list[Key] = []
    for entry in fields["keys"].items(MOST_KEYS):
        key = _key(entry)
        if keys and key.t < keys[-1].t + _LEAST_STEP:
            raise entry.error(f"t must grow from key to key, but {key.t:g} follows {keys[-1].t:g}.")
        keys.append(replace(key, at=(key.at[0], key.at[1], key.at[2] * height_scale)))
    if not keys:
        raise fields["keys"].error("a path needs at least one key, such as {t: 0, at: [0, 0, 500]}.")
    events = map(_event, fields["events"].items(MOST_EDITS)) if "events" in fields else ()
    return FlightPath(file.name, keys, "loop" in fields and fields["loop"].flag(), events)


def write_path(file: Path, path: FlightPath) -> None:
    with atomic_write(file, durable=True) as stream:
        stream.write(path_text(path).encode())


def path_text(path: FlightPath) -> str:
    lines = ["version: 1", f"loop: {str(path.loop).lower()}", "keys:", *map(_key_text, path.keys)]
    lines += ["events:   # x, y, radius, and depth or height"] if path.events else []
    start = path.keys[0].t
    lines += [f"  - {{t: {start + event.t:.10g}, {edit_text(event.edit)}}}" for event in path.events]
    return "\n".join([*lines, ""])


def _key_text(key: Key) -> str:
    def text(value: float | Point) -> str:
        return (
            f"[{', '.join(map(text, value))}]"
            if isinstance(value, tuple)
            else f"{round(value, 3) + 0.0:.12g}"
        )

    given = {
        name: value for name, value in vars(key).items() if value is not None and (name != "roll" or value)
    }
    return f"  - {{{', '.join(f'{name}: {text(value)}' for name, value in given.items())}}}"


def _event(entry: Value) -> Event:
    fields = entry.fields(["t"], AMOUNTS)
    return Event(fields["t"].number(0, 1e6), read_edit(entry, fields))


def _key(entry: Value) -> Key:
    fields = entry.fields(["t", "at"], ["heading", "pitch", "roll", "look_at"])
    if "look_at" in fields and ("heading" in fields or "pitch" in fields):
        raise entry.error("give either look_at, or heading and pitch, but not both.")
    return Key(
        t=fields["t"].number(0, 1e6),
        at=_point(fields["at"]),
        heading=fields["heading"].number(-1e6, 1e6) if "heading" in fields else None,
        pitch=fields["pitch"].number(-90, 90) if "pitch" in fields else None,
        roll=fields["roll"].number(-1e6, 1e6) if "roll" in fields else 0.0,
        look_at=_point(fields["look_at"]) if "look_at" in fields else None,
    )


def _point(value: Value) -> Point:
    x, y, z = value.numbers(3, -WORLD_LIMIT, WORLD_LIMIT)
    return x, y, z
