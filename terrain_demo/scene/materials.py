"""Materials, as data/materials.yaml declares them."""

from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from terrain_demo.document import Value, read_document
from terrain_demo.files import SHIPPED

SHIPPED_MATERIALS = SHIPPED / "data" / "materials.yaml"
TEXTURES = SHIPPED / "data" / "textures" / "LOD1"
SHADERS = ("prop", "plant", "ground", "water")  # in the order drawn
# The ground's shader knows where each of these lies; the file says what each looks like.
GROUND_LAYERS = ("grass", "heath", "forest", "rock", "scree", "snow", "sand", "soil")
_NEEDS = {"prop": [], "ground": ["layers"], "plant": ["normal"], "water": ["normal"]}
_ALWAYS = {"ground": "ground", "plants": "plant", "water": "water"}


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
    texture: Path | Image | None  # a model may bring its own, or none
    normal: Path | None = None
    layers: tuple[Layer, ...] = ()


def read_materials(file: Path = SHIPPED_MATERIALS) -> dict[str, Material]:
    declared = read_document(file).fields(["materials"], ["version"])["materials"]
    materials = {name: _material(name, entry) for name, entry in declared.entries().items()}
    for name, shader in _ALWAYS.items():
        if name not in materials or materials[name].shader != shader:
            raise declared.error(f"materials needs `{name}`, with `shader: {shader}`.")
    return materials


def _material(name: str, entry: Value) -> Material:
    shader = entry.fields(["shader", "texture"], ["normal", "layers"])["shader"].choice(SHADERS)
    fields = entry.fields(["shader", "texture", *_NEEDS[shader]])
    layers = fields["layers"].fields(GROUND_LAYERS) if "layers" in fields else {}
    return Material(
        name,
        shader,
        _texture(fields["texture"]),
        _texture(fields["normal"]) if "normal" in fields else None,
        tuple(_layer(layers[each]) for each in GROUND_LAYERS if layers),
    )


def _layer(entry: Value) -> Layer:
    fields = entry.fields(["colour", "normal", "size"])
    return Layer(_texture(fields["colour"]), _texture(fields["normal"]), fields["size"].number(0.5, 4096))


def _texture(value: Value) -> Path:
    file = value.file.parent / "textures" / "LOD1" / value.text()
    if not file.is_file():
        raise value.error(f"there is no texture {file}.")
    return file
