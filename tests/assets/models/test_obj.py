"""Reading OBJ files and their MTL materials."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from tests.support.models import CORNERS, TEXTURED, TRIANGLE, area_vectors

pytestmark = pytest.mark.quick

SOUTH = (0, -1, 0)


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
    ("numbers", "colour"),
    [("1. 0. 0.", (1, 0, 0)), ("1E-1", (0.1,) * 3), ("1" * 50_000 + "x", (0.6,) * 3)],
    ids=["points", "exponent", "no number"],
)
def test_mtl_colours_in_any_notation(read, tmp_path, numbers, colour):
    (tmp_path / "my wall.mtl").write_text(f"newmtl brick\nKd {numbers}\n")
    assert_allclose(read(TEXTURED)[0].colours[0], colour)
