"""Reading the `props` of a world file, with their models and lights."""

from pathlib import Path
from typing import Any

import numpy as np

from terrain_demo.assets.models.model import UP_AXES, Part, read_model
from terrain_demo.base.document import Value
from terrain_demo.base.folders import SHIPPED
from terrain_demo.base.geometry import WORLD_LIMIT
from terrain_demo.world.file_values import MAX_HEIGHT, MAX_WIDTH, NamedFiles, blaming, read_place
from terrain_demo.world.lamps import Lamp
from terrain_demo.world.props import Placement

SHIPPED_MODELS = {file.stem: file for file in sorted((SHIPPED / "data" / "models").glob("*.glb"))}
MAX_PROPS = 256
MAX_PROP_TRIANGLES = 2_000_000
MAX_LAMPS = 16  # on one prop

_Models = dict[tuple[Path, str], tuple[Part, ...]]  # those read so far, by file and vertical axis


def read_props(props: Value, named: NamedFiles) -> list[Placement]:
    """Read the list of props, and stop as soon as it passes the limit on triangles."""
    placements, models, triangles = [], _Models(), 0
    for entry in props.items(MAX_PROPS):
        placements.append(_placement(entry, named, models))
        triangles += sum(len(part.triangles) for part in placements[-1].parts)
        if triangles > MAX_PROP_TRIANGLES:
            raise props.error(f"these come to more than the limit of {MAX_PROP_TRIANGLES:,} triangles.")
    return placements


def _placement(entry: Value, named: NamedFiles, models: _Models) -> Placement:
    """Read an entry of `props`."""
    fields = entry.fields(["model", "at"], ["heading", "scale", "height", "up", "lights", "name"])
    parts = _model(fields["model"], fields["up"].choice(UP_AXES) if "up" in fields else "y", named, models)
    scale = fields["scale"].number(1e-4, 1e4) if "scale" in fields else 1.0
    if (extent := scale * max(float(np.abs(part.positions).max()) for part in parts)) > WORLD_LIMIT:
        raise entry.error(
            f"{fields['model'].text()} reaches {extent:.3g} m from its origin; the limit is "
            f"{WORLD_LIMIT:,.0f} m. Look for a stray vertex, or give a smaller scale."
        )
    return Placement(
        parts,
        read_place(fields["at"]),
        height=fields["height"].number(-MAX_HEIGHT, MAX_HEIGHT) if "height" in fields else None,
        heading=fields["heading"].number(-360, 360) if "heading" in fields else 0.0,
        scale=scale,
        has_foundation=fields["model"].text().lower() in SHIPPED_MODELS,
        lamps=tuple(map(_lamp, fields["lights"].items(MAX_LAMPS))) if "lights" in fields else (),
    )


def _model(value: Value, up: str, named: NamedFiles, models: _Models) -> tuple[Part, ...]:
    """Return the parts of the shipped model or the model file that a value names. Each is read once."""
    file = SHIPPED_MODELS.get(value.text().lower()) or named.file(value)
    if not file.suffix:
        raise value.error(f"model must be a file's name, or one of {', '.join(SHIPPED_MODELS)}.")
    if (file, up) not in models:
        with blaming(value):
            models[file, up] = read_model(file, named.files, up)
    return models[file, up]


def _lamp(entry: Value) -> Lamp:
    """Read an entry of a prop's `lights`."""
    fields = entry.fields(["at"], ["colour", "radius", "blink", "night"])
    given: dict[str, Any] = {
        name: fields[name].number(0.01, 1000) for name in fields.keys() & {"radius", "blink"}
    }
    if "colour" in fields:
        given["colour"] = fields["colour"].numbers(3, 0, 1)
    given["is_for_night"] = "night" in fields and fields["night"].flag()
    x, y, z = fields["at"].numbers(3, -MAX_WIDTH, MAX_WIDTH)
    return Lamp((x, y, z), **given)
