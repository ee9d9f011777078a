"""Decides whether a frame has labels, and takes them from the gazetteer to the canvas."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from terrain_demo.base.background import Latest
from terrain_demo.base.easing import smoothstep
from terrain_demo.base.geometry import Floats, Pose, View
from terrain_demo.camera.flight import Flight
from terrain_demo.effects.depth_mask import DepthMask, Probe
from terrain_demo.hud.canvas import Canvas
from terrain_demo.labels.drawing import Label, draw_label, em_for
from terrain_demo.labels.fading import FilmFades, LiveFades, Shown, room_for
from terrain_demo.labels.gazetteer import Gazetteer
from terrain_demo.labels.placement import Obstacles, Placer, boxes_of
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.world.landmarks import Landmark
from terrain_demo.world.world import World

_LIVE_INTERVAL = 0.15  # seconds between the window's choices
_LIVE_FORESIGHT, _MAX_TURN = 0.7, 25.0  # seconds and degrees
_PROBE_RADIUS = 0.9  # ems; the probe stands on the dot
_PROBE_DEPTH = 0.85  # of the dot's, so that neither its own hill nor the trees round it hide a label


class Moment(NamedTuple):
    """When a frame is, which decides how its labels fade. A still has neither a flight nor `is_live`."""

    seconds: float
    is_live: bool = False
    flight: Flight | None = None
    pace: float = 1.0  # the flight's seconds to one of the film's
    is_timed: bool = False  # in a timedemo, which has labels only if they are asked for


class _Source(NamedTuple):
    """What a placer is made from. Worlds are told apart by identity."""

    world_id: int
    with_land: bool
    units: str
    fonts: tuple[str, ...]


class _Asking(NamedTuple):
    """What the window wants labels chosen for. It asks again only when this changes."""

    source: _Source
    view: View
    ahead: View
    obstacles: Obstacles
    shown: frozenset[Landmark]
    edits: object
    world: World  # last, so that worlds are compared only when they are the same object


class Labeller:
    """Labels an engine's frames. It outlives scenes, so that names stay while a land is opened again."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._fades, self._due = settings, LiveFades(), 0.0
        self._placer: tuple[_Source, Placer] | None = None
        self._pose: Pose | None = None  # at the window's last choice
        self._film: tuple[object, FilmFades] | None = None
        self._chooser: Latest[_Asking, list[Label]] | None = None

    def draw(self, canvas: Canvas, mask: DepthMask, scene: Scene, moment: Moment) -> None:
        """Add a frame's labels. Call it after all the panels, which they keep clear of."""
        world = scene.world
        source = self._source(world, canvas.fonts, moment.is_timed)
        if not (source or (moment.is_live and self._chooser)):
            self._placer = self._film = None
            return
        size = canvas.width, canvas.height
        view = mask.view if mask.view.size == size else replace(mask.view, size=size)
        panels, shown = _panels(canvas), Shown()
        obstacles = tuple((a, b, c, d) for a, b, c, d, opacity in panels.tolist() if opacity > 0.5)
        if moment.is_live:
            shown = self._live(source, world, view, obstacles, moment.seconds)
        elif source and moment.flight:
            shown = self._film_fades(source, scene, view, moment.flight, moment.pace).at(
                moment.seconds, panels
            )
        elif source:
            shown = [(each, 1.0) for each in self._placer_for(source, world).place(view, obstacles)]
        if not shown:
            return
        boxes, em = boxes_of([label for label, _ in shown], view), em_for(size)
        rooms = room_for(boxes, panels).tolist()
        # A route's marker passes in front of labels.
        over, canvas.graphics = canvas.graphics[canvas.shades :], canvas.graphics[: canvas.shades]
        for (label, level), (left, _, right, bottom), room in zip(shown, boxes.tolist(), rooms, strict=True):
            if room < level and moment.is_live:
                self._fades.hold_down(label, room)
            x, y, level = (left + right) / 2 * em, bottom * em, min(level, room)
            if level > 0 and (probe := _post(mask, label, x, y, size)) is not None:
                draw_label(canvas, label, x, y, smoothstep(level), probe)
        canvas.graphics += over

    def forget(self) -> None:
        """Drop the window's labels at once, as for another land."""
        if self._chooser:
            self._chooser.close(waits=False)
        self._fades, self._chooser, self._pose, self._due = LiveFades(), None, None, 0.0

    def _source(self, world: World, fonts: tuple[str, ...], is_timed: bool) -> _Source | None:
        """Return what to label, if anything. Unasked, only a route or a download has the land's own names."""
        wanted = self._settings.labels
        if wanted == "auto" and not is_timed and world.shows_labels:
            with_land = bool(world.track or world.download)
            if with_land or world.landmarks or world.named_points:
                return _Source(id(world), with_land, self._settings.units, fonts)
        return _Source(id(world), True, self._settings.units, fonts) if wanted == 1 else None

    def _placer_for(self, source: _Source, world: World) -> Placer:
        if not ((held := self._placer) and held[0] == source):
            gazetteer = Gazetteer(world, source.with_land, source.fonts)
            held = self._placer = source, Placer(world, gazetteer, source.units, source.fonts)
        return held[1]

    def _live(
        self, source: _Source | None, world: World, view: View, obstacles: Obstacles, seconds: float
    ) -> Shown:
        """Choose on a thread, a few times a second."""

        def choose(asking: _Asking) -> list[Label]:
            placer = self._placer_for(asking.source, asking.world)
            return placer.place(asking.view, asking.obstacles, asking.shown, asking.ahead)

        chooser = self._chooser = self._chooser or Latest(choose, list[Label]())
        if source and not self._due - _LIVE_INTERVAL <= seconds < self._due:
            before, since = self._pose or view.pose, seconds - self._due + _LIVE_INTERVAL
            ahead = replace(view, pose=_going_on(before, view.pose, since))
            self._pose, self._due = view.pose, seconds + _LIVE_INTERVAL
            chooser.update(
                _Asking(source, view, ahead, obstacles, self._fades.landmarks, world.land.edits, world)
            )
        shown = self._fades.step(chooser.result if source else [], seconds)
        if not (source or shown):
            self.forget()
        return shown

    def _film_fades(
        self, source: _Source, scene: Scene, view: View, flight: Flight, pace: float
    ) -> FilmFades:
        def view_at(seconds: float) -> View:
            pose = flight.pose(seconds)
            return replace(view, pose=pose, far=scene.far_from(pose.position[2]))

        placer = self._placer_for(source, scene.world)
        key = placer.gazetteer, scene, flight, pace, view.size, view.fov, scene.world.land.edits
        if not (self._film and self._film[0] == key):
            self._film = key, FilmFades(placer, view_at, flight.path.duration, pace)
        return self._film[1]


def _going_on(before: Pose, now: Pose, seconds: float) -> Pose:
    """Return where a camera will be when a fade that starts now has ended, if it goes on as it has."""
    share = _LIVE_FORESIGHT / max(seconds, _LIVE_INTERVAL)
    x, y, z = (b + share * (b - a) for a, b in zip(before.position, now.position, strict=True))
    turn, tilt = (now.heading - before.heading + 180) % 360 - 180, now.pitch - before.pitch
    turn, tilt = (min(max(share * each, -_MAX_TURN), _MAX_TURN) for each in (turn, tilt))
    return Pose((x, y, z), now.heading + turn, now.pitch + tilt, now.roll)


def _panels(canvas: Canvas) -> Floats:
    """Return a row for each thing to keep clear of: left, top, right and bottom in ems, and opacity."""
    rows = [
        *((*box, opacity) for box, opacity in canvas.reserved),
        *((*each.box, 1) for each in canvas.insets),
    ]
    panels = np.array(rows, np.float64).reshape(-1, 5)
    panels[:, 2:4] += panels[:, :2]
    panels[:, :4] /= em_for((canvas.width, canvas.height))
    return panels


def _post(mask: DepthMask, label: Label, x: float, y: float, size: tuple[int, int]) -> int | None:
    """Add the probe for a label whose dot is at x and y, on a canvas that may be finer than the world."""
    scale, radius = mask.view.size[1] / size[1], _PROBE_RADIUS * em_for(size)
    depth = mask.view.to_view_space(mask.view.offset_to(label.at))[2]
    return mask.post_disc(
        Probe(x * scale, (size[1] - y + radius) * scale, radius * scale, _PROBE_DEPTH * depth)
    )
