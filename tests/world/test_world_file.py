import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.camera.choice import path_for
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.watch import Watch
from terrain_demo.world.world import BUILT_IN, open_world
from tests.support.gltf import Gltf

pytestmark = pytest.mark.quick

CLEAN = """version: 1
seed: 7
markers:      # près du lac
  - {kind: mountain, at: [3000, 5000], radius: 2500, height: 1800}
  - {kind: canyon, through: [[0, -2000], [900, -3100]], width: 350, depth: 260}
props:
  - {model: farm, at: [10, 20]}
"""
WEDGE = "v 100 5 0\nv 110 5 0\nv 110 5 -4\nv 100 9 0\nf 1 2 3\nf 1 2 4\n"  # 10 m east, 4 north, 4 up


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(world_of, tmp_path, encoding):
    typed = CLEAN.replace("kind: mountain", "Kind: Mountain").replace("2500", "2.5e3").replace("\n", "\r\n")
    (tmp_path / "Mine.YML").write_bytes(typed.encode(encoding))
    assert open_world(tmp_path / "Mine.YML", Settings()).fingerprint == world_of(CLEAN).fingerprint


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mountain", "montain", "line 4: kind cannot be 'montain'. Did you mean mountain?"),
        ("kind: mountain", "knd: mountain", "line 4: .* Did you mean kind?"),
        ("radius", "raduis", "line 4: .* Did you mean radius?"),
        (", height: 1800", "", "line 4: this mountain needs `height`"),
        ("2500", "-1", "line 4: radius must be a number from 1"),
        ("1800", ".inf", "line 4: height must be a number"),
        (", [900, -3100]", "", "line 5: through needs at least two places"),
        ("seed: 7", "", "needs `seed`"),
        ("seed: 7", "seed: 1.5", "line 2: seed must be a whole number"),
        ("farm", "barn", "line 7: model must be a file's name, or one of castle, farm"),
        ("farm", "farm, up: x", "line 7: up cannot be 'x'.* It takes y, z"),
        ("farm", "lost.obj", r"line 7: .*lost\.obj"),
        ("props:", "regions: [{heightmap: lost.npy, at: [0, 0]}]\nprops:", r"line 6: .*lost\.npy"),
        ("props:", "path: lost.pth\nprops:", "line 6: lost.pth: there is no such path"),
        ("markers:", "markers:\n" + "  - {kind: forest, at: [0, 0], radius: 9}\n" * 500, "the limit is 500"),
    ],
    ids=lambda text: text[:16],
)
def test_a_mistake_names_file_and_line(world_of, old, new, message):
    with pytest.raises(UserError, match=r"world\.yaml.*" + message):
        world_of(CLEAN.replace(old, new))


def test_only_the_seed_is_needed_and_the_default_flight_is_then_a_tour(world_of):
    assert path_for(world_of("seed: 0\nmarkers:\n")).name == "a tour"
    assert path_for(world_of(BUILT_IN.read_text())).name == "Default.pth"


def test_a_users_model_is_seated_on_level_ground(world_of, tmp_path):
    (tmp_path / "wedge.obj").write_text(WEDGE)
    world = world_of(
        "seed: 1\nmarkers: [{kind: mountain, at: [300, 0], radius: 600, height: 400}]\nprops:\n"
        "- {model: wedge.obj, at: [50, 0], heading: 90, scale: 2}\n"
        "- {model: wedge.obj, at: [0, 500], height: 900}"
    )
    seated, floating = world.props
    under = height_at(world.land, [46, 54, 46, 54], [-10, -10, 10, 10])
    assert under == pytest.approx(seated.low[2], abs=1e-3)
    assert [*seated.low[:2], *(seated.high - seated.low)] == pytest.approx([46, -10, 8, 20, 8], abs=1e-3)
    assert floating.low[2] == 900


def test_a_model_in_survey_coordinates_keeps_its_shape(world_of, tmp_path):
    corners = np.array([(0.11, 0.02, 0.33), (1.27, 0.05, 0.41), (0.63, 2.19, -0.72)])
    for name, shift in (("near", 0), ("far", (512_345, 300, -5_212_345))):
        (tmp_path / f"{name}.obj").write_text(
            "".join(f"v {x:.2f} {y:.2f} {z:.2f}\n" for x, y, z in corners + shift) + "f 1 2 3"
        )
    model = Gltf()
    model.root(
        model.mesh(indices=None, POSITION=np.float32(corners)), translation=[512_345.6, 300, -5_212_345.6]
    )
    model.save(tmp_path / "far.gltf")
    props = ", ".join(f"{{model: {name}, at: [0, 0]}}" for name in ("near.obj", "far.obj", "far.gltf"))
    near, *others = (prop.parts[0] for prop in world_of(f"seed: 1\nprops: [{props}]").props)
    for part in others:
        assert part.positions[part.triangles] == pytest.approx(near.positions[near.triangles], abs=1e-6)


def test_up_stands_a_model_that_has_z_up(world_of, tmp_path):
    (tmp_path / "wedge.obj").write_text(WEDGE)
    (tmp_path / "cad.obj").write_text("v 100 0 5\nv 110 0 5\nv 110 4 5\nv 100 0 9\nf 1 2 3\nf 1 2 4\n")
    props = ", ".join(f"{{model: {each}, at: [0, 0]}}" for each in ("wedge.obj", "cad.obj, up: Z", "cad.obj"))
    usual, stood, lying = (prop.parts[0] for prop in world_of(f"seed: 1\nprops: [{props}]").props)
    assert np.array_equal(stood.positions, usual.positions) and np.array_equal(stood.normals, usual.normals)
    assert not np.array_equal(lying.positions, usual.positions)


def test_the_ground_under_a_model_keeps_its_fingerprint(world_of, tmp_path):
    """Users' edits files hold fingerprints like this one, so it must never change."""
    (tmp_path / "hut.obj").write_text("v 0.1 0 0.7\nv 9.3 0 0.2\nv 4.4 6.1 -3.3\nf 1 2 3\n")
    model = Gltf()
    model.root(model.mesh(), rotation=[0.1, 0.7, 0.1, 0.7], translation=[0.3, 0.1, 12.7], scale=[1.1, 1, 0.9])
    model.save(tmp_path / "sign.gltf")
    world = world_of("seed: 1\nprops: [{model: hut.obj, at: [0, 0]}, {model: sign.gltf, at: [90, 0]}]")
    assert world.fingerprint == "33a3e7c82636c308638dc71b27cf46f4a5bbc047b2cd869e2b780fffdcf93070"


def test_the_built_in_buildings_stand_on_the_ground(built_in):
    for prop in built_in.props:
        points = prop.origin + np.concatenate([part.positions for part in prop.parts])
        assert height_at(built_in.land, *points[:, :2].T) == pytest.approx(prop.origin[2], abs=0.15)
        assert prop.low[2] < prop.origin[2]


def test_a_save_is_noticed_once_and_only_when_it_is_over(tmp_path):
    file = tmp_path / "world.yaml"
    file.write_text("seed: 1")
    watch = Watch([file])
    assert not watch.changed(1)
    file.unlink()  # as editors do
    assert not watch.changed(1)
    file.write_text("seed: 22")
    assert [watch.changed(1) for _ in range(3)] == [False, True, False]


def test_a_file_that_a_broken_world_names_is_watched_too(tmp_path):
    file, named = tmp_path / "world.yaml", []
    file.write_text(
        "seed:\N{NO-BREAK SPACE}1\nregions: [{heightmap: later.npy, at: [0, 0]}]", encoding="utf-8"
    )
    watch = Watch([file])
    with pytest.raises(UserError, match=r"later\.npy"):
        open_world(file, Settings(), named)
    watch.add(named)
    assert not any(watch.changed(1) for _ in range(3))
    np.save(tmp_path / "later.npy", np.zeros((2, 2)))
    assert any(watch.changed(1) for _ in range(3))


def test_our_own_paths_follow_height_scale(built_in):
    scaled = path_for(open_world(None, Settings(height_scale=2)), "Canyon")
    assert scaled.values[:, 2] == pytest.approx(2 * path_for(built_in, "Canyon").values[:, 2])
