"""A glTF's vertices, nodes, colours and images, from the smallest files that have them."""

import base64
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from terrain_demo.base.errors import UserError
from tests.support.models import area_vectors, glb, gltf, with_image

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("uri", "warning"),
    [
        ("absent.png", "absent.png: there is no such file"),
        ("page.png", "page.png: it is cut short, or is none of PNG"),
        ("data:image/png;base64,AAAA", "embedded texture 0: it is cut short"),
    ],
)
def test_a_gltf_texture_that_cannot_be_used_is_named_once(read, tmp_path, capsys, uri, warning):
    (tmp_path / "page.png").write_text("<html>")
    header, data = with_image(uri)
    header["meshes"][0]["primitives"] *= 2
    assert read(glb(header, data), "a.glb")[0].texture is None
    (said,) = capsys.readouterr().err.splitlines()
    assert "a.glb: is drawn without" in said and warning in said


@pytest.mark.parametrize("is_older", [False, True])
def test_a_glb_texture_of_16_bits_is_scaled(read, tmp_path, is_older):
    Image.fromarray(np.full((2, 2), 0x4000, np.uint16)).save(tmp_path / "a.png")
    (header, data), png = with_image(""), (tmp_path / "a.png").read_bytes()
    header["images"] = [{"bufferView": 2}]
    header["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": len(png)})
    if is_older:
        surface = {"diffuseTexture": {"index": 0}}
        header["materials"] = [{"extensions": {"KHR_materials_pbrSpecularGlossiness": surface}}]
    assert read(glb(header, data + png), "a.glb")[0].texture.getpixel((0, 0)) == (64, 64, 64)


def test_a_gltf_mesh_keeps_only_the_vertices_that_it_uses(read):
    corners = np.float32([[9, 9, 9], [0, 0, 0], [1, 0, 0], [0, 1, 0]])
    header, data = gltf(POSITION=corners, NORMAL=np.float32([[0, 0, 1]] * 4), _I=np.uint16([[1, 2, 3]]))
    (primitive,), (positions, normals, indices) = header["meshes"][0]["primitives"], header["accessors"]
    positions["count"] = normals["count"] = 4
    primitive["indices"], indices["type"] = primitive["attributes"].pop("_I"), "SCALAR"
    assert read(glb(header, data), "a.glb")[0].positions.tolist() == [[0, 0, 0], [1, 0, 0], [0, 0, 1]]
    positions["count"] = 3
    with pytest.raises(UserError, match="names a vertex"):
        read(glb(header, data), "a.glb")


def test_nested_and_mirrored_nodes_are_applied_and_merged(read):
    nodes = [{"translation": [10, 0, 0], "children": [1]}, {"mesh": 0, "scale": [-2, 1, 1]}, {"mesh": 0}]
    (part,) = read(glb(*gltf(nodes, (0, 2), NORMAL=np.float32([[0.6, 0, 0.8]] * 3))), "a.glb")
    assert sorted(part.positions[:, 0]) == [0, 0, 1, 8, 10, 10]
    assert sorted(area_vectors(part)[:, 1]) == [-1, -0.5]
    assert_allclose(part.normals[part.positions[:, 0].argmax()], np.array([-0.3, -0.8, 0]) / 0.73**0.5)


def test_vertex_colour_is_multiplied_by_the_factor(read):
    material = {"name": "paint", "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.001, 1, 1]}}
    colours = np.uint16([[65535, 65535, 13107, 65535]] * 3)
    (part,) = read(glb(*gltf(material=material, COLOR_0=colours)), "a.glb")
    assert part.material == "paint"
    assert_allclose(part.colours, [(0.5, 0.001, 0.2)] * 3)


@pytest.mark.parametrize("embedded", [False, True])
def test_gltf_finds_its_buffer_and_image(read, tmp_path, embedded):
    Image.new("RGB", (1, 1), (9, 8, 7)).save(tmp_path / "my map.png")
    header, data = with_image("my%20map.png", extensions={"KHR_texture_transform": {"scale": [3, 1]}})
    (tmp_path / "a.bin").write_bytes(data)
    inline = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    header["buffers"][0]["uri"] = inline if embedded else "a.bin"
    (part,) = read(json.dumps(header).encode("utf-8-sig"), "a.GLTF")
    assert part.texture.getpixel((0, 0)) == (9, 8, 7)
    assert_allclose(part.uv[part.triangles[0]], [(0, 1), (3, 1), (0, 0)])
