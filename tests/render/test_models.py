"""Models' materials, drawn on real GL."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from terrain_demo.visibility import transparency
from tests.support.gltf import NEAREST, SQUARE_UV, Gltf

FRONT, BACK = (100, 88, 8, 0, 0), (100, 112, 8, 180, 0)
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
HALVES = [[[255, 0, 0, 0], [0, 0, 255, 255]]]  # clear red on the left, solid blue on the right
LEFT, MIDDLE, RIGHT = (45, 64), (45, 80), (45, 96)


@pytest.fixture
def model():
    return Gltf()


@pytest.fixture
def shoot(model, tmp_path, world_of, camera):
    """Makes a camera on the model, which stands 3 m above level ground at (100, 100)."""
    np.save(tmp_path / "flat.npy", np.zeros((129, 129)))

    def make(land="", **changes):
        model.save(tmp_path / "a.gltf")
        world = world_of(
            f"map: {{file: flat.npy, cell_size: 2, trees: no{land}}}\n"
            "props: [{model: a.gltf, at: [100, 100], height: 3}]"
        )
        usual = {"fog": False, "flares": False, "shadows": False, "time_of_day": 12, "view_distance": 300}
        return camera(world, screen_width=160, screen_heigth=90, **usual | changes)

    return make


@pytest.fixture
def square(model, shoot):
    """Makes a camera on one square with the given material, in place of any earlier one."""

    def make(colour=None, texture=None, attributes=None, settings=None, **fields):
        model.header["scenes"][0]["nodes"].clear()
        model.root(model.mesh(model.material(colour, texture, **fields), **attributes or {}))
        return shoot(**settings or {})

    return make


def test_opaque_ignores_all_alpha_even_from_afar(model, square):
    texture = model.texture(np.repeat(np.repeat(HALVES, 256, axis=1), 512, axis=0))
    shot = square([1, 1, 1, 0], texture, {"COLOR_0": [[1, 1, 1, 0]] * 4}, **UNLIT)
    picture = shot.picture(FRONT)
    assert (picture[LEFT].tolist(), picture[RIGHT].tolist()) == ([255, 0, 0], [0, 0, 255])


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
@pytest.mark.parametrize("settings", [{}, {"texture_0": False}], ids=["textured", "plain"])
def test_a_cut_out_shows_what_is_behind_it_in_picture_and_depth(model, square, mode, settings):
    shot = square(texture=model.texture(HALVES, NEAREST), alphaMode=mode, settings=settings, **UNLIT)
    picture, depth = shot.picture(FRONT), shot.depth(FRONT)
    assert depth[LEFT] > 50 and depth[RIGHT] == pytest.approx(12, rel=1e-3)
    shot.settings.draw_props = False
    bare = shot.picture(FRONT)
    assert np.array_equal(picture[:, :79], bare[:, :79]) and np.abs(picture[RIGHT] - bare[RIGHT]).max() > 15


@pytest.mark.parametrize(("cutoff", "shows"), [(0.2, True), (0.21, False)])
def test_alpha_is_factor_times_texture_times_vertex_colour(model, square, cutoff, shows):
    texture, vertices = model.texture([[[0, 0, 0, 204]]]), {"COLOR_0": [[1, 1, 1, 0.5]] * 4}
    shot = square([1, 1, 1, 0.5], texture, vertices, alphaMode="MASK", alphaCutoff=cutoff)
    assert (shot.picture(FRONT)[MIDDLE].max() == 0) == shows


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_a_cut_out_cuts_its_shadow(model, square, mode):
    shot = square(texture=model.texture(HALVES, NEAREST), alphaMode=mode, settings={"shadows": True})
    above = (100, 106, 25, 0, -90)
    shaded = shot.picture(above)
    shot.settings.shadows = False
    lost = (shot.picture(above) - shaded)[42:50]
    assert abs(lost[:, 68:73].mean()) < 3 and lost[:, 85:90].mean() > 25


def panes(model, colours, spacing):
    for index, colour in enumerate(colours):
        # Two textures keep the materials apart, so that the order must hold across draw calls.
        texture = model.texture([[[255] * 3]]) if index < 2 else {"index": index % 2}
        material = model.material(colour, texture, alphaMode="BLEND", doubleSided=True, **UNLIT)
        model.root(model.mesh(material), translation=[0, 0, -spacing * index])


def test_glass_is_blended_from_far_to_near_in_linear_light(model, shoot):
    panes(model, [[1, 0, 0, 0.5], [0, 1, 0, 0.5], [0, 0, 1, 0.5]], spacing=2)
    shot = shoot(", sea_level: 1", quality="high")
    for pose, order in ((FRONT, [2, 1, 0]), (BACK, [0, 1, 2])):
        assert shot.picture(pose)[62, 75].argsort().tolist() == order


def test_glass_is_blended_from_far_to_near_over_sky_and_water(model, shoot):
    panes(model, [[1, 0, 0, 0.5], [0, 1, 0, 0.5], [0, 0, 1, 0.5]], spacing=2)
    shot = shoot(", sea_level: 1", quality="low")
    front, back = shot.picture(FRONT), shot.picture(BACK)
    shot.settings.draw_props = False
    for picture, pose, glass in ((front, FRONT, (128, 64, 32)), (back, BACK, (32, 64, 128))):
        behind = shot.picture(pose)
        for at in ((35, 85), (62, 75)):
            assert_allclose(picture[at], glass + behind[at] / 8, atol=6)


def test_many_layers_of_glass_take_few_draw_calls_and_the_nearest_is_still_on_top(model, shoot, monkeypatch):
    monkeypatch.setattr(transparency, "MAX_DRAWS", 16)
    panes(model, [[1, 0, 0, 0.9]] * 10 + [[0, 0, 1, 0.9]] * 70, spacing=0.02)
    shot = shoot()
    assert shot.picture(FRONT)[MIDDLE].tolist() == [255, 0, 0] and shot.report.draw_calls < 25
    assert shot.picture(BACK)[MIDDLE].tolist() == [0, 0, 255]


def test_glass_is_hidden_by_what_is_opaque_and_takes_debug_tints(model, shoot):
    model.root(model.mesh(model.material([0, 0, 1, 1], doubleSided=True, **UNLIT)), translation=[0, 0, 1])
    panes(model, [[1, 0, 0, 0.25]], spacing=0)
    shot = shoot()
    assert shot.picture(FRONT)[MIDDLE].tolist() == [0, 0, 255]
    assert_allclose(shot.picture(BACK)[MIDDLE], (64, 0, 191), atol=1)
    assert shot.depth(BACK)[MIDDLE] == pytest.approx(12.5, rel=1e-3)
    shot.settings.debug_view = "lod"
    assert np.ptp(shot.picture(BACK)[MIDDLE]) == 0


@pytest.mark.parametrize("scale", [[1, 1, 1], [-1, 1, 1]], ids=["plain", "mirrored"])
def test_a_single_sided_face_is_not_drawn_from_behind(model, shoot, scale):
    model.root(model.mesh(), scale=scale)
    shot = shoot()
    assert shot.depth(FRONT)[MIDDLE] == pytest.approx(12, rel=1e-3) and shot.depth(BACK)[MIDDLE] > 50


def test_the_back_of_a_double_sided_face_is_lit_as_a_front_would_be(model, shoot):
    model.root(model.mesh(model.material([0.3, 0.3, 0.3, 1], doubleSided=True)))
    facing = shoot(shadows=True).picture(FRONT)
    model.header["nodes"][0]["rotation"] = [0, 1, 0, 0]
    shot = shoot(shadows=True)
    assert_allclose(shot.picture(FRONT)[25:65, 60:100], facing[25:65, 60:100], atol=2)
    assert shot.picture(BACK)[MIDDLE].mean() < facing[MIDDLE].mean() - 25


def test_a_factor_is_linear_and_a_texture_is_srgb(model, square):
    by_factor = square([0.0144, 0.2159, 0.5271, 1]).picture(FRONT)[MIDDLE]
    texture = model.texture([[[32, 128, 192]]])
    assert_allclose(square(texture=texture).picture(FRONT)[MIDDLE], by_factor, atol=1)
    at_night = square(texture=texture, settings={"time_of_day": 0}, **UNLIT)
    assert_allclose(at_night.picture(FRONT)[MIDDLE], (32, 128, 192), atol=1)


@pytest.mark.parametrize(("wrap", "reds"), [(10497, "1010"), (33071, "1000"), (33648, "1001")])
def test_wrap_modes_and_nearest_filtering(model, square, wrap, reds):
    texture = model.texture(HALVES, NEAREST | {"wrapS": wrap})
    row = square(None, texture, {"TEXCOORD_0": SQUARE_UV * 2}, **UNLIT).picture(FRONT)[45, 50:110]
    assert {tuple(each) for each in row} == {(255, 0, 0), (0, 0, 255)}
    assert "".join(str(red // 255) for red in row[6::16, 0]) == reds


def test_an_emissive_map_glows_at_night_by_its_own_coordinates(model, square):
    glow = {"emissiveFactor": [1, 1, 0.2], "emissiveTexture": model.texture(HALVES, NEAREST, texCoord=1)}
    shot = square([0, 0, 0, 1], None, {"TEXCOORD_1": 1 - SQUARE_UV}, {"time_of_day": 0}, **glow)
    picture = shot.picture(FRONT)
    assert_allclose([picture[LEFT], picture[RIGHT]], [(0, 0, 148), (224, 0, 0)], atol=3)


def test_occlusion_dims_the_sky_and_not_the_sun(model, square):
    occlusion = model.texture(HALVES, NEAREST, strength=0.9)
    shot = square([0.3, 0.3, 0.3, 1], occlusionTexture=occlusion, doubleSided=True)
    sunny, shady = shot.picture(FRONT).mean(axis=2), shot.picture(BACK).mean(axis=2)
    assert 0.8 < sunny[RIGHT] / sunny[LEFT] < 0.97 and 0.2 < shady[LEFT] / shady[RIGHT] < 0.4


def test_a_normal_map_has_green_up_and_a_scale(model, square):
    up_and_down = [[[128, 210, 225], [128, 46, 225]]]
    bumpy, flat = (
        square([0.2, 0.2, 0.2, 1], normalTexture=model.texture(up_and_down, NEAREST, scale=scale))
        .picture(FRONT)
        .mean(axis=2)
        for scale in (1, 0)
    )
    assert bumpy[RIGHT] + 25 < flat[RIGHT] == flat[LEFT] < bumpy[LEFT] - 10


def test_smooth_surfaces_mirror_the_sun_and_metal_tints_it(model, square):
    # The normal lies halfway between the eye and the sun, which is 56 degrees up at noon.
    tilted = {"NORMAL": [[0, np.sin(np.radians(28)), np.cos(np.radians(28))]] * 4}
    rough, plastic, metal = (
        square(
            [0.2, 0, 0, 1], None, tilted, pbr={"metallicRoughnessTexture": model.texture([[texel]])}
        ).picture(FRONT)[MIDDLE]
        for texel in ([0, 255, 0], [0, 80, 0], [0, 80, 255])
    )
    assert rough[1] == 0 and plastic.min() > 200 and metal[0] > 250 and metal[1] < 30


def test_transmission_is_see_through(square):
    glass = {"KHR_materials_transmission": {"transmissionFactor": 1}}
    assert square([0, 0, 0, 1], extensions=glass).picture(FRONT)[30, 80, 2] > 120


def test_a_part_named_after_a_material_of_ours_keeps_its_own_alpha(square):
    solid, glass = (
        square([1, 1, 1, 0.1], name="Stone", alphaMode=mode).picture(FRONT)[20:40, 60:100]
        for mode in ("OPAQUE", "BLEND")
    )
    assert solid[..., 2].mean() < solid[..., 0].mean() + 10 and solid.std(axis=(0, 1)).min() > 3
    assert glass[..., 2].mean() > glass[..., 0].mean() + 30
