"""What `info` prints for a person."""

from terrain_demo.world.world import World


def describe(world: World) -> str:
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
    rows += [("assumed", sentence) for sentence in facts.get("assumed", ())]
    return "\n".join(f"{name:<14}{value}" for name, value in rows)
