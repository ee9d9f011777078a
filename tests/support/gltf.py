"""Building glTF files for tests."""

import base64
import io
import json

import numpy as np
from PIL import Image

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
# A square 10 m a side that faces +z, which is south once it stands on the land, with an image upright on it.
SQUARE = np.float32([[-5, 0, 0], [5, 0, 0], [5, 10, 0], [-5, 10, 0]])
SQUARE_UV = np.float32([[0, 1], [1, 1], [1, 0], [0, 0]])
NEAREST = {"magFilter": 9728, "minFilter": 9728}


class Gltf:
    """Each method adds one object, and returns what the format uses to refer to it."""

    def __init__(self, **header):
        self.header, self.data = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}], **header}, b""

    def add(self, section, **fields):
        self.header.setdefault(section, []).append(fields)
        return len(self.header[section]) - 1

    def view(self, values, **fields):
        self.data += bytes(-len(self.data) % 4)
        start, self.data = len(self.data), self.data + values.tobytes()
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=values.nbytes, **fields)

    def accessor(self, values, **fields):
        values = values if isinstance(values, np.ndarray) else np.float32(values)
        kind = {"componentType": COMPONENTS[values.dtype.name], "type": TYPES[values[0].size]}
        return self.add(
            "accessors", **{"bufferView": self.view(values), "count": len(values), **kind, **fields}
        )

    def texture(self, pixels, sampler=None, **info):
        png = io.BytesIO()
        Image.fromarray(np.uint8(pixels)).save(png, "PNG")
        image = self.add("images", uri="data:image/png;base64," + base64.b64encode(png.getvalue()).decode())
        return {
            "index": self.add("textures", source=image, sampler=self.add("samplers", **sampler or {})),
            **info,
        }

    def material(self, colour=None, texture=None, pbr=None, **fields):
        given = {"baseColorFactor": colour, "baseColorTexture": texture, **(pbr or {})}
        core = {name: value for name, value in given.items() if value is not None}
        return self.add("materials", pbrMetallicRoughness=core, **fields)

    def mesh(self, material=None, indices=(0, 1, 2, 0, 2, 3), primitive=None, **attributes):
        """By default, SQUARE. An attribute is its values, or the number of an accessor."""
        attributes = (
            attributes
            if "POSITION" in attributes
            else {"POSITION": SQUARE, "TEXCOORD_0": SQUARE_UV} | attributes
        )
        numbers = {
            name: each if isinstance(each, int) else self.accessor(each) for name, each in attributes.items()
        }
        fields = {"attributes": numbers, **(primitive or {})}
        if indices is not None:
            fields["indices"] = self.accessor(np.uint16(indices))
        if material is not None:
            fields["material"] = material
        return self.add("meshes", primitives=[fields])

    def root(self, mesh=None, **fields):
        node = self.add("nodes", **fields, **{} if mesh is None else {"mesh": mesh})
        self.header["scenes"][0]["nodes"].append(node)
        return node

    def save(self, file):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        file.write_text(json.dumps(self.header | {"buffers": [{"byteLength": len(self.data), "uri": uri}]}))
        return file
