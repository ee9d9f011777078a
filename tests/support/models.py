"""The smallest OBJ and GLB files, in parts that a test can change."""

import json
import struct

import numpy as np

CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
TRIANGLE = CORNERS + "f 1 2 3\n"
TEXTURED = "mtllib my wall.mtl\n" + CORNERS + "vt 0 0\nvt 1 0\nvt 0 1\nusemtl brick\nf 1/1 2/2 3/3\n"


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
