"""What each frame shows of a track: its line and marker, the title, the figures and the profile."""

import math
from concurrent.futures import Future
from datetime import UTC, datetime
from typing import NamedTuple

from terrain_demo.base.background import in_background
from terrain_demo.base.geometry import Floats, View
from terrain_demo.base.units import distance_text, duration_text, height_text
from terrain_demo.camera.path import FlightPath
from terrain_demo.camera.progress import Cues, title_alone
from terrain_demo.effects.effect_list import Effects
from terrain_demo.effects.route_line import RouteLine
from terrain_demo.hud.canvas import Canvas
from terrain_demo.hud.credits import Credits
from terrain_demo.hud.profile import Profile
from terrain_demo.hud.route_cards import Figure, draw_marker, draw_panel, draw_title, panel_room, unit_of
from terrain_demo.settings import Settings
from terrain_demo.world.tracks.figures import Figures
from terrain_demo.world.tracks.on_map import MapTrack
from terrain_demo.world.world import World

_MARKER_RADIUS, _PULSE_RADIUS, _PULSE_SECONDS = 11, 30, 1.6
_SUMMIT_DEPTH, _SUMMIT_ROOM = 25.0, 70  # metres below the top that count as it; units of the layout
_REACH, _MIN_REACH = 5, 15_000.0  # of the line: times the distance of the marker, and metres
_NAME_REACH = 150.0  # metres from the summit, within which a waypoint names it
_DATES = 631e6, 4102e6  # seconds since 1970 in 1990 and 2100; a time outside these has no real date


class _Parts(NamedTuple):
    """All that takes longer to make for a longer track."""

    line: RouteLine
    profile: Profile
    summit_name: str
    date: str


class RouteFilm:
    """Adds a world's track to its frames. With no track, it shows only a TITLE that has been given."""

    def __init__(self, world: World, settings: Settings) -> None:
        self._track, self._settings, self._credits = world.track, settings, world.credits
        self._parts: Future[_Parts] | None = in_background(_parts, world.track) if world.track else None

    def add_to(
        self, effects: Effects, canvas: Canvas, path: FlightPath | None, seconds: float | None
    ) -> None:
        """`seconds` is the time on the path. With none, the camera is off it, and only the line is drawn."""
        settings, track = self._settings, self._track
        if not track and settings.title in ("auto", "none"):
            return
        parts = self._parts.result() if self._parts and (self._parts.done() or not canvas.is_live) else None
        cues = Cues(None) if seconds is None else title_alone(seconds)
        is_followed = path and track and (not path.brief or path.track == track.file)
        if path and path.progress and seconds is not None and is_followed:
            cues = path.progress.cues(seconds)
        if parts and settings.track_line:
            view, progress = effects.mask.view, 1.0 if cues.progress is None else cues.progress
            reach = math.inf
            if track and cues.progress is not None and (chased := 1 - max(cues.title, cues.totals)):
                # In the chase, the far side of a long route would only clutter the horizon.
                reach = max(_REACH * math.dist(track.route.at(progress)[0], view.eye), _MIN_REACH) / chased**2
            effects.ribbons += parts.line.drawn(view, progress, cues.title, reach)
        if cues.progress is None or not track:
            if cues.title and settings.title not in ("auto", "none"):
                draw_title(canvas, settings.title, "", cues.title)
        elif parts and seconds is not None:
            point, here = track.route.at(cues.progress)
            if not (settings.track_pause and here.height > parts.profile.high - _SUMMIT_DEPTH):
                cues = cues._replace(pause=0.0)  # an edited path may pause anywhere
            if place := _on_canvas(canvas, effects.mask.view, point):
                if settings.track_marker:
                    _draw_pulsing_marker(canvas, *place, seconds, 1 - cues.totals)
                # The summit's own label gives way to its card, which says the same.
                side = _SUMMIT_ROOM * unit_of(canvas)
                canvas.reserve((place[0] - side / 2, place[1] - side, side, side), cues.pause)
            self._draw_titles(canvas, track, parts, cues)
            self._draw_panels(canvas, track.route.totals, parts.profile, cues, here)

    def _draw_titles(self, canvas: Canvas, track: MapTrack, parts: _Parts, cues: Cues) -> None:
        settings, totals = self._settings, track.route.totals
        if (opacity := max(cues.title, cues.totals)) and settings.title != "none":
            facts = [parts.date] if parts.date else []
            if cues.title and settings.track_totals:
                facts.append(distance_text(totals.distance, settings.units))
                facts.append(f"{height_text(totals.climb, settings.units)} of climb")
            title = track.name if settings.title == "auto" else settings.title
            draw_title(canvas, title, "  ·  ".join(facts), opacity)
        elif cues.pause:
            height = height_text(parts.profile.high, settings.units)
            caption = f"Highest point  ·  {height}" if parts.summit_name else "Highest point"
            draw_title(canvas, parts.summit_name or height, caption, cues.pause)

    def _draw_panels(
        self, canvas: Canvas, totals: Figures, profile: Profile, cues: Cues, here: Figures
    ) -> None:
        settings = self._settings
        shown = profile if settings.track_profile else None
        footer = Credits(self._credits).height_on(canvas) if settings.credits and self._credits else 0
        # One panel is gone before the other comes, since they are of different sizes.
        if cues.totals < 0.5:
            figures = _figures(here, totals, "HEIGHT", settings.units) if settings.track_figures else []
            draw_panel(canvas, figures, shown, here.distance, footer, cues.running * (1 - 2 * cues.totals))
        elif settings.track_totals:
            figures = _figures(totals, totals, "HIGHEST", settings.units)
            draw_panel(canvas, figures, shown, totals.distance, footer, 2 * cues.totals - 1, is_total=True)
        if shown or settings.track_figures or settings.track_totals:
            canvas.footer = footer + panel_room(canvas, bool(shown))


def _figures(here: Figures, totals: Figures, height_caption: str, units: str) -> list[Figure]:
    def texts(figures: Figures) -> list[str]:
        distance = distance_text(figures.distance, units, totals.distance)
        time = [] if math.isnan(totals.elapsed) else [duration_text(figures.elapsed, totals.elapsed)]
        return [distance, height_text(figures.height, units), height_text(figures.climb, units), *time]

    widest = totals._replace(elapsed=min(totals.elapsed, 47 * 3600))  # hours and minutes are wider than days
    return list(zip(("DISTANCE", height_caption, "CLIMB", "TIME"), texts(here), texts(widest), strict=False))


def _on_canvas(canvas: Canvas, view: View, point: Floats) -> tuple[float, float] | None:
    """Return a point's place in pixels from the top left, unless it is behind the eye."""
    (right, up, depth), (wide, high) = (view.axes @ (point - view.eye)).tolist(), view.half_extent
    if depth <= 0:
        return None
    return canvas.width / 2 * (1 + right / depth / wide), canvas.height / 2 * (1 - up / depth / high)


def _draw_pulsing_marker(canvas: Canvas, x: float, y: float, seconds: float, opacity: float) -> None:
    unit, age = unit_of(canvas), seconds / _PULSE_SECONDS % 1
    pulse = unit * (_MARKER_RADIUS + (_PULSE_RADIUS - _MARKER_RADIUS) * (1 - (1 - age) ** 2))
    canvas.plate(
        (x - pulse, y - pulse, 2 * pulse, 2 * pulse), (255, 255, 255), 0.4 * (1 - age) * opacity, pulse
    )
    draw_marker(canvas, x, y, _MARKER_RADIUS * unit, opacity)


def _parts(track: MapTrack) -> _Parts:
    route, fixes = track.route, track.whole.fixes
    top = route.at(route.summit or 0.0)[0][:2].tolist()
    near = [(math.dist((each.x, each.y), top), each.name) for each in track.waypoints if each.name]
    gap, name = min(near, default=(math.inf, ""))
    date, dated = "", fixes[(fixes["time"] > _DATES[0]) & (fixes["time"] < _DATES[1])][:1]
    for start, longitude in dated[["time", "longitude"]].tolist():
        day = datetime.fromtimestamp(start + 240 * ((longitude + 180) % 360 - 180), UTC)  # by the sun there
        date = f"{day.day} {day:%B %Y}"
    return _Parts(RouteLine(route, track.is_flown), Profile(route), name if gap < _NAME_REACH else "", date)
