"""Materials, as data/materials.yaml declares them."""

from dataclasses import dataclass
from pathlib import Path

from terrain_demo.document import Value, read_document
from terrain_demo.files import SHIPPED

SHIPPED_MATERIALS = SHIPPED / "data" / "materials.yaml"
TEXTURES = SHIPPED / "data" / "textures" / "LOD1"
# The ground's shader knows where each of these lies; the file says what each looks like.
GROUND_LAYERS = ("grass", "heath", "forest", "rock", "scree", "snow", "sand", "soil")


@dataclass(frozen=True)
class Layer:
    """One kind of ground, blended into the surface pages."""

    colour: Path
    normal: Path
    size: float  # metres that one copy covers


@dataclass(frozen=True, eq=False)
class Material:
    name: str
    shader: str
    texture: Path
    layers: tuple[Layer, ...] = ()


def read_materials(file: Path = SHIPPED_MATERIALS) -> dict[str, Material]:
    declared = read_document(file).fields(["materials"], ["version"])["materials"]
    materials = {name: _material(name, entry) for name, entry in declared.entries().items()}
    if "ground" not in materials:
        raise declared.error("materials needs `ground`.")
    return materials


def _material(name: str, entry: Value) -> Material:
    fields = entry.fields(["shader", "texture", "layers"])
    layers = fields["layers"].fields(GROUND_LAYERS)
    return Material(
        name,
        fields["shader"].choice(["ground"]),
        _texture(fields["texture"]),
        tuple(_layer(layers[each]) for each in GROUND_LAYERS),
    )


def _layer(entry: Value) -> Layer:
    fields = entry.fields(["colour", "normal", "size"])
    return Layer(_texture(fields["colour"]), _texture(fields["normal"]), fields["size"].number(0.5, 4096))


def _texture(value: Value) -> Path:
    file = value.file.parent / "textures" / "LOD1" / value.text()
    if not file.is_file():
        raise value.error(f"there is no texture {file}.")
    return file
