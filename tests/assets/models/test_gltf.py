"""glTF's geometry, scenes and materials, as read. tests/render/test_models.py draws them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from terrain_demo.assets.models.model import read_model
from terrain_demo.assets.textures.texture import Sampler
from terrain_demo.base.errors import UserError
from tests.support.gltf import SQUARE, SQUARE_UV, Gltf

pytestmark = pytest.mark.quick

QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]  # anticlockwise about z
PIXEL = [[[10, 20, 30, 40]]]


@pytest.fixture
def model():
    return Gltf()


@pytest.fixture
def read(model, tmp_path):
    """Reads the model in the file's own axes."""
    return lambda: read_model(model.save(tmp_path / "a.gltf"), up="z")


def box(part):
    return [*part.positions.min(axis=0), *part.positions.max(axis=0)]


def areas(part):
    """Positive for triangles that face +z."""
    a, b, c = part.positions[part.triangles].swapaxes(0, 1)
    return np.cross(b - a, c - a)[:, 2] / 2


def instancing(model, **attributes):
    numbers = {name: model.accessor(values) for name, values in attributes.items()}
    return {"EXT_mesh_gpu_instancing": {"attributes": numbers}}


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])], ids=["strip", "fan"])
@pytest.mark.parametrize("is_indexed", [False, True])
def test_strips_and_fans_keep_their_winding(model, read, mode, order, is_indexed):
    given = (
        {"indices": order, "POSITION": SQUARE} if is_indexed else {"indices": None, "POSITION": SQUARE[order]}
    )
    model.root(model.mesh(primitive={"mode": mode}, **given))
    (part,) = read()
    assert areas(part).tolist() == [50, 50] and len(np.unique(part.positions, axis=0)) == 4


@pytest.mark.parametrize("has_view", [False, True])
def test_a_sparse_accessor_replaces_some_rows(model, read, has_view):
    indices = {"bufferView": model.view(np.uint8([1, 2])), "componentType": 5121}
    sparse = {"count": 2, "indices": indices, "values": {"bufferView": model.view(SQUARE[1:3] * 2)}}
    positions = model.accessor(SQUARE[:3], sparse=sparse, **{} if has_view else {"bufferView": None})
    model.root(model.mesh(indices=None, POSITION=positions))
    assert read()[0].positions.tolist() == [[-5 * has_view, 0, 0], [10, 0, 0], [10, 20, 0]]


def test_interleaved_and_quantized_attributes(model, read):
    model.header["extensionsRequired"] = ["KHR_mesh_quantization"]
    rows = np.zeros(4, [("position", "<i2", 4), ("normal", "i1", 4), ("uv", "<u2", 2)])
    rows["position"][:, :3], rows["normal"], rows["uv"] = SQUARE * 100, (0, -128, 0, 0), SQUARE_UV * 4000
    view = {"bufferView": model.view(rows, byteStride=16), "count": 4}
    texture = model.texture(PIXEL, extensions={"KHR_texture_transform": {"scale": [1 / 4000] * 2}})
    mesh = model.mesh(
        model.material(texture=texture),
        POSITION=model.add("accessors", **view, componentType=5122, type="VEC3"),
        NORMAL=model.add("accessors", **view, byteOffset=8, componentType=5120, type="VEC3", normalized=True),
        TEXCOORD_0=model.add("accessors", **view, byteOffset=12, componentType=5123, type="VEC2"),
    )
    model.root(mesh, scale=[0.01] * 3)
    (part,) = read()
    assert_allclose(part.positions, SQUARE)
    assert_allclose(part.normals, [(0, -1, 0)] * 4)
    assert_allclose(part.uv, [(0, 0), (1, 0), (1, 1), (0, 1)], atol=1e-6)


def test_instances_are_transformed_within_their_node(model, read):
    copies = instancing(
        model,
        TRANSLATION=[[0, 0, 0], [100, 0, 0], [200, 0, 0], [300, 0, 0]],
        ROTATION=[[0, 0, 0, 1], QUARTER_TURN, [0, 0, 0, 1], [0, 0, 0, 1]],
        SCALE=[[1, 1, 1], [1, 3, 1], [-1, 1, 1], [0, 0, 0]],
    )
    model.root(model.mesh(NORMAL=[[0.6, 0, 0.8]] * 4), scale=[2, 2, 2], extensions=copies)
    (part,) = read()
    assert_allclose(areas(part), [200, 200, 600, 600, 200, 200])
    assert_allclose(part.positions[2::4], [(10, 20, 0), (140, 10, 0), (390, 20, 0)], atol=1e-4)
    assert_allclose(part.normals[::4], [(0.6, 0, 0.8), (0, 0.6, 0.8), (-0.6, 0, 0.8)], atol=1e-6)


def test_instances_count_as_triangles_and_not_as_meshes(model, read):
    model.root(model.mesh(), extensions=instancing(model, TRANSLATION=np.zeros((30_000, 3), np.float32)))
    assert len(read()[0].triangles) == 60_000
    model.header["accessors"][-1]["count"] = 10**9
    with pytest.raises(UserError, match="2,000,000,000 triangles"):
        read()


def test_only_what_shows_in_the_default_scene_is_read(model, read):
    mesh = model.mesh()
    model.root(mesh)
    hidden = {"KHR_node_visibility": {"visible": False}}
    shown = model.add("nodes", mesh=mesh, translation=[0, 0, 7])
    parent = model.add("nodes", children=[model.add("nodes", mesh=mesh)], extensions=hidden)
    model.header["scene"] = model.add("scenes", nodes=[shown, parent])
    assert box(read()[0]) == [-5, 0, 7, 5, 10, 7]
    del model.header["scenes"], model.header["scene"]
    assert len(read()[0].triangles) == 4


def test_morph_targets_take_their_default_weights(model, read):
    mesh = model.mesh(primitive={"targets": [{"POSITION": model.accessor([[0, 0, 8]] * 4)}]})
    model.header["meshes"][mesh]["weights"] = [0.5]
    model.root(mesh)
    model.root(mesh, weights=[1])
    assert box(read()[0]) == [-5, 0, 4, 5, 10, 8]


def test_a_skin_follows_its_joints_and_not_its_node(model, read):
    joints = [model.root(), model.root(translation=[0, 14, 6])]
    unbind = np.float32([np.eye(4), np.eye(4)])
    unbind[1, 3, 1] = -10
    skin = model.add("skins", joints=joints, inverseBindMatrices=model.accessor(unbind))
    weights = [[1, 0, 0, 0]] * 2 + [[0.5, 0.5, 0, 0]] * 2
    model.root(
        model.mesh(JOINTS_0=np.uint8([[0, 1, 0, 0]] * 4), WEIGHTS_0=weights), skin=skin, scale=[9, 9, 9]
    )
    assert box(read()[0]) == [-5, 0, 0, 5, 12, 3]


def test_with_no_normals_or_material_a_mesh_is_faceted_and_white(model, read):
    model.root(model.mesh(POSITION=SQUARE + np.float32([[0, 0, 0]] * 3 + [[0, 0, 1]])))
    (part,) = read()
    assert len(np.unique(part.normals, axis=0)) == 2
    assert_allclose(part.colours, 1)


def test_each_map_has_its_own_coordinates_and_sampler(model, read):
    turned = {"KHR_texture_transform": {"texCoord": 1, "rotation": np.pi / 2, "offset": [0, 1]}}
    sampler = {"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9987}
    material = model.material(
        texture=model.texture(PIXEL, sampler),
        occlusionTexture=model.texture(PIXEL, texCoord=1),
        normalTexture=model.texture(PIXEL, extensions=turned),
    )
    model.root(model.mesh(material, TEXCOORD_1=np.uint8([[255, 0]] * 4)))
    (part,) = read()
    assert_allclose(part.uv[:3], [(0, 0), (1, 0), (1, 1)])
    assert_allclose(part.other_uvs["occlusion"], 1)
    assert_allclose(part.other_uvs["normal"], [(0, 1)] * 6, atol=1e-6)
    assert part.appearance.colour.sampler == Sampler("clamp", "mirror", magnifies_nearest=True)
    assert part.appearance.normal.sampler == Sampler()


def test_materials_of_one_name_stay_apart_unless_only_their_colours_differ(model, read):
    for fields in ({}, {"colour": [1, 0, 0, 1]}, {"alphaMode": "BLEND"}):
        model.root(model.mesh(model.material(name="paint", **fields)))
    assert sorted(len(part.triangles) for part in read()) == [2, 4]


def test_what_is_optional_and_left_out_is_named(model, read, capsys):
    model.header["extensionsUsed"] = ["KHR_materials_sheen", "KHR_materials_unlit", "KHR_xmp_json_ld"]
    model.header["extensionsUsed"] += model.header.setdefault("extensionsRequired", ["KHR_lights_punctual"])
    model.root(model.mesh())
    model.root(model.mesh(primitive={"mode": 1}))
    assert len(read()[0].triangles) == 2
    extensions, lines = capsys.readouterr().err.splitlines()
    assert "a.gltf: is drawn without KHR_lights_punctual, KHR_materials_sheen: " in extensions
    assert "without its points and lines" in lines
