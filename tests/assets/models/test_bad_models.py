"""A model that is damaged, too large or names a URL is refused, with its cause."""

import json
import random
import re
import socket

import numpy as np
import pytest
from PIL import Image

from terrain_demo.assets.models import piece
from terrain_demo.assets.models.model import read_model
from terrain_demo.base.errors import UserError
from tests.support.models import CORNERS, TEXTURED, TRIANGLE, glb, gltf, with_image
from tests.support.user_files import with_wrong_bytes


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
