"""Reading OBJ, glTF and GLB files, and the models that are shipped."""

import base64
import json
import random
import re
import socket
import struct
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from terrain_demo.assets.materials import read_materials
from terrain_demo.assets.models import piece
from terrain_demo.assets.models.model import read_model
from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import SHIPPED
from tests.support.user_files import with_wrong_bytes

CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
TRIANGLE = CORNERS + "f 1 2 3\n"
TEXTURED = "mtllib my wall.mtl\n" + CORNERS + "vt 0 0\nvt 1 0\nvt 0 1\nusemtl brick\nf 1/1 2/2 3/3\n"
SOUTH = (0, -1, 0)


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="model.obj"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_model(tmp_path / name)

    return write_and_read


def gltf(nodes=({"mesh": 0},), roots=(0,), material=None, **attributes):
    """The header and buffer of one triangle that faces +z."""
    attributes.setdefault("POSITION", np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0]]))
    primitive = {"attributes": {name: i for i, name in enumerate(attributes)}}
    header = {"asset": {"version": "2.0"}, "scenes": [{"nodes": roots}], "nodes": nodes}
    header |= {"meshes": [{"primitives": [primitive]}], "accessors": [], "bufferViews": []}
    if material:
        header["materials"], primitive["material"] = [material], 0
    data = b""
    for i, values in enumerate(attributes.values()):
        kind = {"componentType": 5126 if values.dtype.kind == "f" else 5123, "type": f"VEC{values.shape[1]}"}
        header["accessors"].append({"bufferView": i, "count": 3, **kind})
        header["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        data += values.tobytes()
    return header | {"buffers": [{"byteLength": len(data)}]}, data


def glb(header, data):
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def with_image(uri, **texture):
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **texture}}}
    header, data = gltf(material=material, TEXCOORD_0=np.float32([[0, 0], [1, 0], [0, 1]]))
    return header | {"textures": [{"source": 0}], "images": [{"uri": uri}]}, data


def area_vectors(part):
    a, b, c = part.positions[part.triangles].swapaxes(0, 1)
    return np.cross(b - a, c - a) / 2


def test_a_bare_triangle_is_turned_to_z_up_and_given_defaults(read):
    (part,) = read(TRIANGLE)
    assert_allclose(part.positions[part.triangles[0]], [(0, 0, 0), (1, 0, 0), (0, 0, 1)])
    assert_allclose(part.normals, [SOUTH] * 3)
    assert_allclose(part.colours, np.full((3, 3), 0.6))
    assert (part.material, part.texture, part.uv.tolist()) == ("", None, [[0, 0]] * 3)
    assert {a.dtype for a in (part.normals, part.uv, part.colours)} == {np.dtype("float32")}
    assert (part.positions.dtype, part.triangles.dtype) == (np.float64, np.uint32)


@pytest.mark.parametrize(
    "content",
    [
        TRIANGLE.replace("\n", "\r\n"),
        TRIANGLE.encode("utf-8-sig"),
        TRIANGLE.encode("utf-16"),
        ("# Château \N{EN DASH} f 9 9 9 \\\n" + TRIANGLE).encode("windows-1252"),
        TRIANGLE.replace(" ", "\t").replace("\n", " # note\n  "),
        CORNERS + "f 1 2 \\\n3",
        CORNERS + "f -3 -2 -1\nv 5 5 5\n",
        CORNERS + "vt 0.5\nvn 0 0 0\nl 1 2\ns off\nf 1/1/1 2/1/1 3/1/1\n",
        CORNERS.replace("\n", " 1\n") + "f 1// 2// 3//\n",
    ],
    ids=["crlf", "bom", "utf16", "1252", "tabs", "continued", "negative", "null normal", "empty slots"],
)
def test_obj_dialects_give_the_same_triangle(read, content):
    (part,) = read(content)
    assert_allclose(part.positions[part.triangles], [[(0, 0, 0), (1, 0, 0), (0, 0, 1)]])
    assert_allclose(part.normals, [SOUTH] * 3)


@pytest.mark.parametrize(
    ("outline", "area"),
    [
        ([(0, 0), (2, 0), (2, 1), (0, 1)], 2),
        ([(0, 0), (2, 1), (4, 0), (2, 3)], 4),
        ([(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)], 3),
    ],
)
def test_polygons_are_covered_exactly(read, outline, area):
    face = " ".join(str(i + 1) for i in range(len(outline)))
    (part,) = read("".join(f"v {x} {y} 0\n" for x, y in outline) + f"f {face}")
    assert np.abs(area_vectors(part)).sum() == -area_vectors(part)[:, 1].sum() == area


@pytest.mark.parametrize("axes", ["{0} {1} 0", "{1} {0} 0", "0 {0} {1}", "{0} 7 {1}", "{1} 7 {0}"])
def test_a_comb_of_many_corners_is_covered_and_keeps_its_winding(read, axes):
    teeth = [(2 * i + x, y) for i in range(100) for x, y in ((0, 1), (0, 5), (1, 5), (1, 1))]
    outline = [(0, 0), *teeth, (199, 0)]
    face = " ".join(str(i + 1) for i in range(len(outline)))
    (part,) = read("".join(f"v {axes.format(*corner)}\n" for corner in outline) + f"f {face}")
    (triangle,) = read("".join(f"v {axes.format(*each)}\n" for each in [(0, 0), (0, 1), (1, 0)]) + "f 1 2 3")
    assert np.abs(area_vectors(part)).sum() == (area_vectors(part) @ triangle.normals[0]).sum() == 199 + 400


@pytest.mark.parametrize(("drop", "distinct"), [(0.1, 3), (1.0, 2)])
def test_gentle_folds_are_smoothed_and_sharp_ones_kept(read, drop, distinct):
    (part,) = read(f"v 0 0 0\nv 0 1 0\nv 1 0 {-drop}\nv -1 0 {-drop}\nf 1 3 2\nf 1 2 4\n")
    assert len(np.unique(part.normals.round(3), axis=0)) == distinct


def test_faces_with_and_without_normals_share_a_part(read):
    (part,) = read(CORNERS + "vn 0 3 4\nf 1//1 2//1 3//1\nf 1 2 3\n")
    assert_allclose(part.normals[part.triangles[:, 0]], [(0, -0.8, 0.6), SOUTH], atol=1e-6)


def test_obj_parts_follow_materials(read, tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl red\nKd 0.5 0 0\nnewmtl blue\nKd 0 0 1\n")
    faces = "".join(f"o thing\nusemtl {name}\nf 1 2 3\n" for name in ("red", "blue", "red"))
    parts = read("mtllib a.mtl\n" + CORNERS + faces)
    found = [(part.material, len(part.triangles), part.colours[0].tolist()) for part in parts]
    assert found == [("red", 2, [0.5, 0, 0]), ("blue", 1, [0, 0, 1])]


def test_obj_vertex_colours_become_linear(read):
    (part,) = read(CORNERS.replace("\n", " 1 0.5 0\n") + "f 1 2 3")
    assert_allclose(part.colours[0], (1, 0.214, 0), atol=1e-3)


@pytest.mark.parametrize(
    "lines",
    [
        "map_Kd red brick.png",
        "Kd 0.00 0.00 0.00\nmap_Kd -s 1 1 1 -clamp on red brick.png",
        "map_Kd C:\\Users\\me\\red brick.png",
    ],
)
def test_obj_texture_is_found_and_left_untinted(read, tmp_path, lines):
    Image.new("P", (4, 2)).save(tmp_path / "red brick.png")
    (tmp_path / "my wall.mtl").write_text(f"newmtl brick\n{lines}\n")
    (part,) = read(TEXTURED)
    assert (part.texture.size, part.texture.mode) == ((4, 2), "RGB")
    assert_allclose(part.colours, 1)
    assert_allclose(part.uv, part.positions[:, [0, 2]])


@pytest.fixture
def material(read, tmp_path):
    """Reads a triangle with the given MTL statements, which may name these images."""
    Image.new("RGB", (4, 4), (200, 0, 0)).save(tmp_path / "red.png")
    Image.new("RGB", (4, 4), (128, 128, 255)).save(tmp_path / "level.png")
    Image.fromarray(np.uint8([[0, 255]])).save(tmp_path / "stencil.png")
    Image.fromarray(np.uint8([[[9, 9, 9, 0], [9, 9, 9, 99]]])).save(tmp_path / "veil.png")

    def make(lines):
        (tmp_path / "my wall.mtl").write_text(f"newmtl brick\n{lines}\n")
        return read(TEXTURED)[0]

    return make


@pytest.mark.parametrize(
    ("lines", "alpha"),
    [
        ("d 0.25", 0.25),
        ("d -halo 0.25", 0.25),
        ("Tr 0.25", 0.75),
        ("d 0.25\nTr 0.25", 0.25),
        ("d 1\nTr 1", None),
        ("Tr 1", None),
        ("map_Kd veil.png", None),
    ],
)
def test_mtl_dissolve(material, lines, alpha):
    part = material(lines)
    assert part.appearance.alpha_mode == ("blend" if alpha else "opaque")
    assert part.alphas is None if alpha is None else part.alphas.tolist() == [alpha] * 3


@pytest.mark.parametrize(
    ("lines", "mode", "left", "right"),
    [
        ("map_Kd red.png\nmap_d stencil.png", "mask", (200, 0, 0, 0), (200, 0, 0, 255)),
        ("map_d stencil.png", "mask", (255, 255, 255, 0), (255, 255, 255, 255)),
        ("map_Kd veil.png\nmap_d veil.png", "blend", (9, 9, 9, 0), (9, 9, 9, 99)),
        ("map_Kd level.png\nmap_d -imfchan r red.png", "blend", (128, 128, 255, 200), (128, 128, 255, 200)),
    ],
)
def test_map_d_becomes_the_alpha_of_the_colour_map(material, lines, mode, left, right):
    part = material(lines)
    assert part.appearance.alpha_mode == mode
    assert (part.texture.getpixel((0, 0)), part.texture.getpixel((-1, 0))) == (left, right)


def test_mtl_map_options_glow_bumps_and_gloss(material):
    part = material("map_Kd -o 0.5 0 0 -s 2 3 1 -clamp on red.png\nmap_Bump -bm 0.5 level.png\nKe 1 0.5 0")
    assert_allclose(part.uv, [(0.5, 0), (2.5, 0), (0.5, 3)])
    assert_allclose(part.other_uvs["normal"], [(0, 0), (1, 0), (0, 1)])
    look = part.appearance
    assert (look.colour.sampler.wrap_v, look.normal_scale, look.emissive_factor) == (
        "clamp",
        0.5,
        (1, 0.5, 0),
    )
    assert material("bump stencil.png").appearance.normal is None
    assert material("Ke 1 1 1\nmap_Ke absent.png").appearance.emissive_factor == (0, 0, 0)
    assert material("Ks 0.5 0.5 0.5\nNs 30").appearance.roughness_factor == 0.5
    assert not material("Ks 0.5 0.5 0.5\nNs 30\nillum 1").appearance.is_glossy


@pytest.mark.parametrize("image", [None, "absent.png", "cut.png"])
def test_missing_mtl_or_texture_draws_untextured(read, tmp_path, capsys, image):
    Image.effect_noise((32, 32), 50).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:200])
    if image:
        (tmp_path / "my wall.mtl").write_text(f"newmtl brick\nmap_Kd {image}\n")
    (part,) = read(TEXTURED)
    assert (part.material, part.texture) == ("brick", None)
    assert_allclose(part.colours, 0.6)
    (said,) = capsys.readouterr().err.splitlines()
    assert "model.obj: is drawn without" in said
    assert (
        f"{image or 'my wall.mtl'}: {'it is cut short' if image == 'cut.png' else 'there is no such'}" in said
    )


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


@pytest.mark.parametrize(
    ("numbers", "colour"),
    [("1. 0. 0.", (1, 0, 0)), ("1E-1", (0.1,) * 3), ("1" * 50_000 + "x", (0.6,) * 3)],
    ids=["points", "exponent", "no number"],
)
def test_mtl_colours_in_any_notation(read, tmp_path, numbers, colour):
    (tmp_path / "my wall.mtl").write_text(f"newmtl brick\nKd {numbers}\n")
    assert_allclose(read(TEXTURED)[0].colours[0], colour)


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


def test_urls_are_never_opened(read, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/thing"
        header, data = with_image(url)
        assert read(glb(header, data), "a.glb")[0].texture is None
        (tmp_path / "my wall.mtl").write_text(f"newmtl brick\nmap_Kd {url}\n")
        assert read(f"mtllib {url}\n{TEXTURED}")[0].texture is None
        header["buffers"][0]["uri"] = url
        with pytest.raises(UserError, match="needs http"):
            read(json.dumps(header), "a.gltf")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def changed(**sections):
    header, data = gltf()
    return glb(header | sections, data)


PLAIN = {"attributes": {"POSITION": 0}}
BAD_FILES = [
    (
        "a.glb",
        changed(accessors=[{"componentType": 5126, "type": "VEC3", "count": 3 * 10**8}]),
        "100,000,000",
    ),
    (
        "a.glb",
        changed(
            accessors=[*gltf()[0]["accessors"], {"componentType": 5126, "type": "VEC3", "count": 10**9}],
            meshes=[{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}}]}],
        ),
        "unpacks to far over",
    ),
    (
        "a.glb",
        changed(meshes=[{"primitives": [PLAIN] * 200}], nodes=[{"mesh": 0}] * 200, scenes=[]),
        "40,000 meshes",
    ),
    ("a.glb", changed(nodes=[{"children": [1]}, {"mesh": 0, "children": [0]}]), "contain themselves"),
    ("a.glb", changed(bufferViews=[{"buffer": 0, "byteLength": 30}]), "buffer view 0 holds too little"),
    ("a.glb", changed(materials=[{"alphaMode": "DITHER"}]), "DITHER.*alphaMode"),
    ("a.glb", changed(meshes=[{"primitives": [PLAIN | {"mode": 1}]}]), "has no triangles"),
    ("a.glb", changed(extensionsRequired=["KHR_texture_basisu", "ACME_fur"]), "ACME_fur, KHR_texture_basisu"),
    ("a.obj", CORNERS + "f" + " 1 2 3" * 200_000, "599,998 triangles"),
    ("a.glb", glb(*gltf(COLOR_0=np.ones((3, 2), np.float32))), "COLOR_0 is not 3 numbers"),
    ("a.obj", "", "is empty"),
    ("a.stl", TRIANGLE, "must end in"),
    ("a.obj", CORNERS, "no triangles"),
    ("a.obj", glb(*gltf()), "not an OBJ"),
    ("a.obj", CORNERS + "f 1 2", "line 4: the face is cut short"),
    ("a.obj", TRIANGLE + "v 1", "line 5: the vertex is cut short"),
    ("a.obj", CORNERS + "f 1 2 4", "line 4: the face names a vertex"),
    ("a.obj", CORNERS + "f -1 -2 -4", "line 4: the face names a vertex"),
    ("a.obj", TRIANGLE.replace("v 1", "v nan"), "NaN"),
    ("a.obj", TRIANGLE.replace("v 1", "v 1e99"), "infinite"),
    ("a.obj", TRIANGLE.replace("v 1", "v 1,5"), "line 2: is damaged"),
    ("a.glb", TRIANGLE, "not a glTF"),
    ("a.glb", glb(*gltf())[:-5], "is cut short"),
    ("a.gltf", json.dumps(gltf()[0])[:-5], "cut short"),
    ("a.gltf", '{"asset": {"version": "1.0"}}', "version 1.0"),
    ("a.glb", glb(*gltf(roots=())), "no triangles"),
    ("a.glb", glb(*gltf(POSITION=np.full((3, 3), np.nan, np.float32))), "NaN"),
    ("a.glb", glb({"asset": {}, "extensionsRequired": ["KHR_draco_mesh_compression"]}, b""), "draco"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD_FILES, ids=[case[2] for case in BAD_FILES])
def test_a_bad_file_is_named_with_its_cause(read, capfd, caplog, recwarn, name, content, cause):
    with pytest.raises(UserError, match=f"{name}: .*{cause}"):
        read(content, name)
    assert not (capfd.readouterr().err or caplog.records or recwarn.list)


def test_a_spoilt_glb_is_fit_to_draw_or_refused_by_name(read, tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "a.png")
    (header, data), dice, outcomes = with_image("a.png"), random.Random(1), set()
    header["materials"][0]["name"] = "paint"
    text = json.dumps(header)
    values = list(re.finditer(r'\d+(?=[],}])|"[\w.]+"(?!:)', text))
    for _ in range(300):
        start, end = dice.choice(values).span()
        odd = dice.choice(["0", "1", "2", "-1", "1e300", "999999999", "null", "[]", "{}", '"VEC2"', "NaN"])
        odd_header = glb(json.loads(text[:start] + odd + text[end:]), data)
        try:
            parts = read(dice.choice([odd_header, with_wrong_bytes(glb(header, data), dice)]), "a.glb")
        except UserError as error:
            assert "a.glb: " in str(error) and "memory" not in str(error)
            parts = ()
        outcomes.add(len(parts))
        for part in parts:
            vertices = np.hstack([part.positions, part.normals, part.uv, part.colours])
            assert vertices[part.triangles].shape[1:] == (3, 11) and np.isfinite(vertices).all()
            assert isinstance(part.material, str)
    assert outcomes == {0, 1}


def test_absent_and_huge_files_are_refused(tmp_path):
    file = tmp_path / "a.glb"
    with pytest.raises(UserError, match="cannot be read"):
        read_model(file)
    with file.open("wb") as stream:
        stream.truncate(100 * 2**20 + 1)
    with pytest.raises(UserError, match="100 MB"):
        read_model(file)


def test_every_instance_counts_towards_the_triangle_limit(read, monkeypatch):
    monkeypatch.setattr(piece, "MAX_TRIANGLES", 2)
    assert len(read(glb(*gltf([{"mesh": 0}] * 2, (0, 1))), "a.glb")[0].triangles) == 2
    with pytest.raises(UserError, match="has 3 triangles"):
        read(glb(*gltf([{"mesh": 0}] * 3, (0, 1, 2))), "a.glb")


def test_reading_a_model_does_not_import_trimesh():
    """Only `art` needs it, so users may not have it."""
    farm = str(SHIPPED / "data/models/farm.glb")
    read = f"terrain_demo.assets.models.model.read_model(pathlib.Path({farm!r}))"
    check = (
        f"import pathlib, sys, terrain_demo.assets.models.model; {read}; sys.exit('trimesh' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(("name", "budget"), [("castle", 14_000), ("farm", 6_000)])
def test_shipped_models_keep_their_budget_and_have_their_textures(name, budget):
    parts = read_model(SHIPPED / "data" / "models" / f"{name}.glb")
    assert budget / 2 < sum(len(part.triangles) for part in parts) <= budget
    for part in parts:
        assert [file.is_file() for file in read_materials()[part.material].files] == [True] * 3
        assert part.texture is None
        assert part.material == "lit_window" or (np.ptp(part.uv) > 1 and np.ptp(part.colours) > 0.2)
        assert ((area_vectors(part) * part.normals[part.triangles[:, 0]]).sum(axis=1) > 0).all()
