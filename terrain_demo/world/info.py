"""Formats a world's facts for people to read."""

from typing import Any

from terrain_demo.base.errors import counted
from terrain_demo.world.world import World


def facts_of(world: World) -> dict[str, Any]:
    """Return what `info --json` prints."""
    return world.facts | {"latitude": world.observer.latitude}


def describe(world: World) -> str:
    """Return the table that `info` prints."""
    facts = world.facts
    east, north = facts["cell_size"]
    rows = [("land", world.name), ("format", facts["format"]), ("cell size", f"{east:.6g} x {north:.6g} m")]
    if facts["width"]:
        width, height = facts["width"], facts["height"]
        rows += [
            ("samples", f"{width} x {height}"),
            ("extent", f"{(width - 1) * east / 1000:.6g} x {(height - 1) * north / 1000:.6g} km"),
            ("heights", f"{facts['min']:.6g} to {facts['max']:.6g} m"),
            ("holes filled", f"{facts['nodata_count']:,}"),
        ]
    rows += [(name, facts[name]) for name in ("markers", "regions", "props") if name in facts]
    if facts.get("step"):
        rows.append(("height step", f"{facts['step']:.4g} m"))
    if facts.get("centre"):
        latitude, longitude = (round(each, 5) for each in facts["centre"])
        place = f"{abs(latitude):.5f} {'NS'[latitude < 0]}, {abs(longitude):.5f} {'EW'[longitude < 0]}"
        rows.append(("centre", place))
    assumed = "" if world.globe else ", since the land has no place on the globe"
    latitude = world.observer.latitude
    rows.append(("latitude", f"{abs(latitude):.2f} {'NS'[latitude < 0]} for the sun{assumed}"))
    if "biome" in facts:
        rows.append(("biome", f"{facts['biome']}, since {facts['biome_reason']}"))
    if shares := facts.get("cover"):
        rows.append(
            ("cover", ", ".join(f"{share:.0%} {kind}" for kind, share in shares.items() if share >= 0.005))
        )
    lines = [name for name in ("sea_level", "tree_line", "snow_line") if facts.get(name) is not None]
    rows += [(name.replace("_", " "), f"{round(facts[name], 1):g} m") for name in lines]
    rows += [("layer", line) for line in facts.get("layers", ())]
    rows += [("assumed", sentence) for sentence in facts.get("assumed", ())]
    rows += [("set", line) for line in describe_overrides(world)]
    rows += [("credit", sentence) for sentence in facts.get("credits", ())]
    return "\n".join(f"{name:<14}{value}" for name, value in rows)


def describe_briefly(world: World) -> str:
    """Return one line with the land's name, size, heights and number of edits."""
    facts = world.facts
    parts = ["without end"]
    if facts["width"]:
        east, north = (f"{each:.6g}" for each in facts["cell_size"])
        parts = [
            f"{facts['width']} x {facts['height']} samples",
            f"{east if east == north else f'{east} x {north}'} m apart",
            f"heights {facts['min']:.6g} to {facts['max']:.6g} m",
        ]
    if edits := len(world.history.own):
        parts.append(counted(edits, "edit"))
    return f"{world.name}: {', '.join(parts)}"


def describe_overrides(world: World) -> list[str]:
    """Return a line for each setting that changed how the land was read, with where it was given."""
    lines = []
    for name, each in world.facts.get("overrides", {}).items():
        value = f'"{each["value"]}"' if isinstance(each["value"], str) else f"{each['value']:.12g}"
        lines.append(f"{name} {value}, from {each['source']}")
    return lines
