"""Packing values for a uniform block, by the std140 layout's rules."""

import struct
from collections.abc import Sequence
from itertools import chain

# For each GLSL type: its std140 alignment in bytes, its number of parts, and their code in the struct module.
_STD140 = {
    "float": (4, 1, "f"),
    "vec2": (8, 2, "f"),
    "uvec2": (8, 2, "I"),
    "vec3": (16, 3, "f"),
    "vec4": (16, 4, "f"),
    "mat4": (16, 16, "f"),
}


class BlockPart:
    """Some members of a block, which start on a multiple of 16 bytes and are packed together."""

    def __init__(self, members: dict[str, str]) -> None:
        """`members` gives each name's GLSL type."""
        self._names, codes = tuple(members), "<"
        for kind, _, length in (each.rstrip("]").partition("[") for each in members.values()):
            alignment, parts, code = _STD140[kind]
            codes += "x" * (-struct.calcsize(codes) % alignment) + f"{parts * int(length or 1)}{code}"
        padding = -struct.calcsize(codes) % 16
        self._packer = struct.Struct(codes + "x" * padding)
        self.blank = bytes(self._packer.size)
        self.declaration = "".join(f" {kind} {name};" for name, kind in members.items()) + "".join(
            f" float after_{self._names[0]}_{each};" for each in range(padding // 4)
        )

    def pack(self, **values: Sequence[float]) -> bytes:
        return self._packer.pack(*chain.from_iterable(map(values.__getitem__, self._names)))
