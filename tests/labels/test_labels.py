"""What is labelled, where, and how it comes and goes."""

from dataclasses import replace
from itertools import combinations, count, groupby
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import terrain_demo as td
from terrain_demo.base.geometry import Pose, View
from terrain_demo.bench.timedemo import Timedemo
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.effects.depth_mask import DepthMask
from terrain_demo.hud.canvas import Canvas
from terrain_demo.hud.font import bundled_font
from terrain_demo.labels import labeller
from terrain_demo.labels.drawing import em_for
from terrain_demo.labels.gazetteer import Gazetteer
from terrain_demo.labels.placement import MAX_LABELS, Placer
from terrain_demo.settings import Settings
from terrain_demo.world.landmarks import NamedPoints
from tests.support import maps, routes, tracks
from tests.support.camera import BARE
from tests.support.program import eventually

SOUTH = Pose((1280, -500, 350), 0, 0)
PLACES = "places: [{name: Near, at: [1000, 400]}, {name: Behind, at: [1280, 2400]}]\n"
CROWD = "places:\n" + "".join(
    f"- {{name: Hut {n}, at: [{n * 617 % 2560}, {n * 1033 % 2560}]}}\n" for n in range(60)
)


def texts(world, pose=SOUTH, units="metric"):
    placer = Placer(world, Gazetteer(world, True, ()), units, ())
    labels = placer.place(View(pose, (1280, 720), 60, 50_000))
    return [" ".join(row.text for row in each.rows[::-1]) for each in labels]


def circling(world):
    turns = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    eyes = [(1280 + 1500 * np.sin(each), 1280 + 1500 * np.cos(each), 520) for each in turns]
    keys = [Key(2.5 * at, eye, look_at=(1280, 1280, 200)) for at, eye in enumerate(eyes)]
    return Flight(FlightPath("round", keys, True), world.land)


@pytest.fixture
def frames():
    """Makes a function that labels a frame with no OpenGL, and returns each name's box and opacity."""

    def make(world):
        maker, scene = labeller.Labeller(Settings()), SimpleNamespace(world=world, far_from=lambda _: 5e4)

        def draw(pose, moment, panel=None):
            canvas, shown = Canvas((1280, 720)), {}
            canvas.reserve(panel or (0, 0, 0, 0), bool(panel))
            maker.draw(canvas, DepthMask(View(pose, (1280, 720), 60, 5e4)), scene, moment)
            if maker._chooser:
                maker._chooser.wait()
            for each in canvas.graphics:
                if hasattr(each, "line"):
                    box = each.x, each.y - each.style.size, each.x + each.line.width * each.style.size, each.y
                    shown[" ".join(word.text for word, _ in each.line.words)] = box, each.opacity
            return shown

        return draw

    return make


def test_summits_have_their_real_heights_in_either_units(valley):
    assert texts(valley()) == ["▲ 600 m", "▲ 400 m"]
    high = Pose((1280, -900, 700), 0, 0)
    assert texts(valley(height_scale=2.0), high, "imperial") == ["▲ 1,969 ft", "▲ 1,312 ft"]


def test_a_world_file_names_places_markers_and_props_without_changing_its_land(valley):
    things = (
        "markers: [{kind: lake, at: [1900, 700], radius: 90%s}]\nprops: [{model: farm, at: [1400, 300]%s}]\n"
    )
    places = "places: [{name: Top, kind: summit, at: [1290, 1270]}, {name: Behind, at: [1280, 2400]}]\n"
    named = valley(things % (", name: Pond", ", name: 1984") + places)
    assert texts(named) == ["Top 600 m", "1984", "Pond", "▲ 400 m"]
    assert named.fingerprints == valley(things % ("", "")).fingerprints


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{name: Far, at: [9000, 0]}", "line 2: Far is not on the map"),
        ("{name: A, latitude: 46, longitude: 8}", "no place on the globe"),
        ("{at: [1, 1]}", "name"),
    ],
)
def test_a_place_that_cannot_be_had_is_refused(valley, entry, message):
    with pytest.raises(td.UserError, match=message):
        valley(f"places: [{entry}]")


def test_a_hundred_thousand_points_are_thinned_and_each_shows_from_near_enough(valley):
    points = np.random.default_rng(1).uniform(0, 2560, (100_000, 2))
    points[-1] = 300, 300
    world = replace(valley(), named_points=(NamedPoints([f"P{n}" for n in range(len(points))], points),))
    assert 8 < len(texts(world, Pose((1280, 1280, 3000), 0, -89))) <= MAX_LABELS
    assert "P99999" in texts(world, Pose((300, 300, 104), 0, -89))


@pytest.mark.parametrize("is_live", [False, True])
def test_labels_fade_and_never_overlap_flicker_or_touch_a_panel(valley, frames, is_live):
    world = valley(CROWD)
    flight, draw, panel = circling(world), frames(world), (0, 600, 400, 120)
    film = [
        draw(flight.pose(each), labeller.Moment(each, is_live, None if is_live else flight), panel)
        for each in np.arange(360) / 30
    ]
    for frame in film:
        for a, b in combinations([(0, 600, 400, 720), *(box for box, _ in frame.values())], 2):
            assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
    names = {name for frame in film for name in frame}
    opacities = np.array([[frame.get(name, (0, 0))[1] for frame in film] for name in names])
    steps = np.abs(np.diff(opacities))
    assert len(names) > 15 and (opacities == 1).sum(axis=0)[40:].min() >= 3
    assert steps.max() < 0.5 and (steps > 0.11).sum() < 0.03 * (steps > 0).sum()
    for row in opacities:
        runs = [(is_on, len(list(run))) for is_on, run in groupby(row > 0.3)][1:-1]
        assert all(length >= 6 for _, length in runs)


def test_a_film_frame_does_not_depend_on_those_before_it(valley, frames):
    world = valley(CROWD)
    flight, in_turn = circling(world), frames(world)
    for seconds in np.arange(0, 6, 0.25):
        moment = labeller.Moment(seconds, flight=flight)
        shown = in_turn(flight.pose(seconds), moment)
    assert shown and shown == frames(world)(flight.pose(seconds), moment)


def test_the_depth_mask_hides_a_label_behind_a_building(valley, camera):
    def inked(text):
        seeing = camera(valley(text), quality="low", **BARE)
        picture, seeing.settings.labels = seeing.picture(Pose((1000, 100, 108))), False
        return (picture != seeing.picture(Pose((1000, 100, 108)))).any(axis=2).sum()

    assert inked(PLACES) > 100 and inked(PLACES + "props: [{model: castle, at: [1000, 220]}]") == 0


def test_labels_are_in_the_window_but_in_no_timedemo_or_depth_image_unasked(valley, camera):
    world = valley(PLACES)
    seeing = camera(world, quality="low", render_scale=0.5, **BARE)
    engine, size, clock = seeing.engine, seeing.settings.size, count(0, 0.1)
    flight = Flight(FlightPath("still", [Key(0, SOUTH.position, 0, 0)], False), world.land)

    def timed():
        Timedemo(engine, flight, [0.0], warm_up=False).step(size)
        return engine.picture()

    def live():
        engine.draw_live(SOUTH, size, next(clock))
        return engine.picture()

    labelled, depth, unasked = seeing.picture(SOUTH), seeing.depth(SOUTH), timed()
    eventually(lambda: (live() == labelled).all())
    seeing.settings.labels = False
    plain = seeing.picture(SOUTH)
    eventually(lambda: (live() == plain).all())
    assert (plain == unasked).all() and (plain != labelled).any() and (seeing.depth(SOUTH) == depth).all()
    seeing.settings.labels = True
    assert (timed() != plain).any()
    rows = np.flatnonzero((plain != labelled).any(axis=(1, 2)))
    assert 2.5 < np.ptp(rows) / em_for(size) < 3.5


def test_unasked_only_routes_and_names_of_ones_own_are_labelled(valley, frames, built_in):
    def shown(world, pose=SOUTH):
        return list(frames(world)(pose, labeller.Moment(0)))

    assert shown(valley(PLACES)) == ["Near"]
    assert not shown(valley()) and not shown(valley(PLACES + "labels: no"))
    over_the_castle = Pose((-150, -200, 400), 0, -10)
    assert not shown(built_in, over_the_castle) and "The Castle" in texts(built_in, over_the_castle)


def test_a_route_film_has_its_waypoints_and_a_part_of_it_is_the_same(tmp_path):
    land = maps.write_gdal(tmp_path / "a.tif", np.full((65, 65), 900, "i2"), **maps.degrees(7.98, 46.03))
    (tmp_path / "a.gpx").write_text(tracks.gpx(), encoding="utf-8")
    options = {"frames": 3, "antialias": 1}
    with td.Terrain(
        land, path=tmp_path / "a.gpx", size=(320, 180), quality="low", title="none", **BARE
    ) as it:
        it.video(tmp_path / "all", **options)
        it.video(tmp_path / "part", range=(0, 0), **options)
        it.video(tmp_path / "plain", range=(0, 0), labels=False, **options)
        it.video(tmp_path / "serif", range=(0, 0), font=bundled_font("DejaVuSerif"), **options)
        with pytest.raises(td.UserError):  # another font makes another film
            it.video(tmp_path / "serif", range=(1, 1), font=bundled_font("STIXGeneral"), **options)
    whole, part, plain, serif = (
        Image.open(min((tmp_path / each).glob("*.png"))).tobytes()
        for each in ("all", "part", "plain", "serif")
    )
    assert whole == part != plain != serif != whole


@pytest.mark.parametrize(("turn_at", "shown"), [(1280, "▲ 570 m"), (1200, "▲ 600 m")])
def test_a_summit_that_a_route_tops_out_on_has_the_routes_height(valley, tmp_path, turn_at, shown):
    world = valley(height_scale=2.0)
    north = np.r_[np.arange(500, turn_at, 2.0), np.arange(turn_at, 500, -2.0)]
    fixes = routes.on_ground(world.land, np.column_stack([north * 0 + 1280, north]))
    fixes[:, 2] = fixes[:, 2] / 2 - 30  # as a barometer might read
    world = replace(world, track=routes.placed(tmp_path, fixes, world.land, height_scale=2.0))
    summit, other = texts(world, Pose((1280, -900, 700), 0, 0))
    highest = world.track.route.totals.height
    assert other == "▲ 400 m" and int(summit.split()[1]) == pytest.approx(int(shown.split()[1]), abs=5)
    assert (summit == f"▲ {highest:.0f} m") == (turn_at == 1280)
