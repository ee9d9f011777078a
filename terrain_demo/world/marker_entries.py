"""Reading the `markers` of a world file."""

from dataclasses import replace

from terrain_demo.base.document import Value
from terrain_demo.terrain.procedural.plan import Marker
from terrain_demo.world.file_values import MAX_HEIGHT, MAX_WIDTH, read_place

MAX_PLACES = 500  # along one marker

# For each kind of marker: the keys that it must have and those that it may have, besides its place and size.
_MARKER_KEYS: dict[str, tuple[list[str], list[str]]] = {
    "mountain": (["height"], []),
    "ridge": (["height"], []),
    "hills": (["height"], []),
    "plateau": (["height"], []),
    "crater": (["depth"], []),
    "canyon": (["depth"], ["level"]),
    "river": ([], ["depth", "level"]),
    "lake": ([], ["depth", "level"]),
    "plain": ([], ["height"]),
    "fields": ([], ["heading"]),
    "forest": ([], []),
    "meadow": ([], []),
    "road": ([], []),
}
_DEFAULT_DEPTHS = {"river": 3.0, "lake": 15.0}
_LINE_KINDS = ("ridge", "canyon", "river", "road")


def read_marker(entry: Value) -> Marker:
    """Read an entry of `markers`."""
    given = entry.entries()
    if "kind" not in given:
        entry.fields(
            ["kind"], ["at", "radius", "through", "width", "height", "depth", "level", "heading", "name"]
        )
    kind = given["kind"].choice(_MARKER_KEYS)
    needs, takes = _MARKER_KEYS[kind]
    entry = replace(entry, name=f"this {kind}")
    if "through" in given or kind in _LINE_KINDS:
        fields = entry.fields(["kind", "through", "width", *needs], [*takes, "name"])
        places = tuple(map(read_place, fields["through"].items(MAX_PLACES)))
        if len(set(places)) < 2:
            raise fields["through"].error("through needs at least two places, such as [[0, 0], [500, 200]].")
        radius = fields["width"].number(1, MAX_WIDTH) / 2
    else:
        fields = entry.fields(["kind", "at", "radius", *needs], [*takes, "name"])
        places, radius = (read_place(fields["at"]),), fields["radius"].number(1, MAX_WIDTH)

    level = None
    if "level" in fields and fields["level"].is_list and kind != "lake":
        start, end = fields["level"].numbers(2, -MAX_HEIGHT, MAX_HEIGHT)
        level = start, end
    elif "level" in fields:
        level = (fields["level"].number(-MAX_HEIGHT, MAX_HEIGHT),) * 2
    return Marker(
        kind,
        places,
        radius,
        height=fields["height"].number(-MAX_HEIGHT if kind == "plain" else 0, MAX_HEIGHT)
        if "height" in fields
        else None,
        depth=fields["depth"].number(0, MAX_HEIGHT) if "depth" in fields else _DEFAULT_DEPTHS.get(kind, 0.0),
        level=level,
        heading=fields["heading"].number(-360, 360) if "heading" in fields else 0.0,
    )
