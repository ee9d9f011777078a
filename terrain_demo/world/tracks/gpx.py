"""The track in a GPX file: its tracks or, if it has none, its routes."""

from terrain_demo.world.tracks.track import FixList, Track, Waypoint, check_point_count, choose_name
from terrain_demo.world.vector.gpx import Feature, read_features


def read_gpx(text: str) -> Track:
    lines = {"trk": FixList(), "rte": FixList()}
    names: dict[str, list[str]] = {"trk": [], "rte": []}
    waypoints: list[Waypoint] = []

    def take(feature: Feature) -> None:
        name = feature.values.get("name", "")
        if feature.kind == "wpt":
            waypoints.append(Waypoint(name, *feature.segments[0][:3]))
            check_point_count(len(waypoints))
            return
        names[feature.kind].append(name)
        for segment in feature.segments:
            lines[feature.kind].add_segment(segment)

    title = read_features(text, check_point_count, take)
    if len(fixes := lines["trk"].to_array()):
        return Track(choose_name(names["trk"], [title]), fixes, tuple(waypoints))
    return Track(choose_name(names["rte"], [title]), lines["rte"].to_array(), tuple(waypoints), is_route=True)
