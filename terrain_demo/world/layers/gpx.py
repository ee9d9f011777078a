"""The shapes in a GPX file, in any colours that Garmin's or Topografix's extensions give them."""

from terrain_demo.terrain.dem.placement import WGS84
from terrain_demo.world.layers.shapes import DOT, LINE, ShapeList, Shapes, check_size, name_in
from terrain_demo.world.layers.style import Style, own_style
from terrain_demo.world.vector.gpx import Feature, read_features
from terrain_demo.world.vector.values import as_rows, has_position


def read_gpx(text: str, label: str | None) -> Shapes:
    """`label` is the element that names a waypoint."""
    shapes = ShapeList()

    def take(feature: Feature) -> None:
        parts = (rows[has_position(rows[:, 0], rows[:, 1]), 1::-1] for rows in map(as_rows, feature.segments))
        if feature.kind == "wpt":
            shapes.add(DOT, parts, _style(feature.values), name_in(feature.values, label))
        else:
            shapes.add(LINE, parts, _style(feature.values))

    check_size(0, text.count("<wpt") + text.count("<trkseg"))
    read_features(text, check_size, take)
    return shapes.finish(WGS84)


def _style(values: dict[str, str]) -> Style:
    colours = (text.strip() for path, text in values.items() if path.lower().endswith("color"))
    colour = next((each for each in colours if each != "Transparent"), "")
    # OsmAnd puts an alpha first.
    return own_style(colour=colour[3:] if len(colour) == 9 and colour[0] == "#" else colour)
