"""Materials, as data/materials.yaml and a world's own materials file declare them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from terrain_demo.assets.appearance import Appearance
from terrain_demo.assets.textures.folders import Source
from terrain_demo.assets.textures.texture import Role, Texture
from terrain_demo.base.document import Value, read_document
from terrain_demo.base.folders import SHIPPED, as_path

SHIPPED_MATERIALS = SHIPPED / "data" / "materials.yaml"
SHADERS = ("prop", "plant", "ground", "sky", "water")  # in the order drawn
# The ground's shader decides where each layer lies, and the materials file says what it looks like.
GROUND_LAYERS = ("grass", "heath", "forest", "rock", "scree", "snow", "sand", "soil")
# These follow them in the arrays of colours and normals. They are drawn only near the eye, and are optional.
CLOSE_LAYERS = ("litter", "crag", "gravel", "drift")
MAX_MATERIALS = 1000
_ROLES: tuple[Role, ...] = ("colour", "normal", "specular")
_CLOSE_ENDINGS: dict[Role, str] = {"colour": ".jpg", "normal": "_normal.jpg"}  # of the shipped files
# For each shader: the keys that a material must have besides `colour`, and those that it may have.
_MAPS: dict[str, tuple[list[str], list[str]]] = {
    "prop": ([], ["normal", "specular"]),
    "plant": (["normal"], []),
    "ground": (["variation", "layers"], []),
    "sky": ([], []),
    "water": (["normal"], []),
}
_SHADER_OF = {"ground": "ground", "plants": "plant", "sky": "sky", "water": "water"}  # all others are props


class Layers(NamedTuple):
    """The textures that the ground's surface pages are blended from. The first three are array textures."""

    colours: Texture
    normals: Texture
    speculars: Texture
    variation: Texture
    sizes: tuple[float, ...]  # metres that one copy of each of GROUND_LAYERS covers

    @property
    def textures(self) -> tuple[Texture, ...]:
        """The four textures, in the order of the fields."""
        return self[:4]


@dataclass(frozen=True, eq=False)
class Material:
    """A shader and its textures. All that is in sight of one material is drawn in one call."""

    name: str
    shader: str
    colour: Texture | None  # None for a model's part that has only vertex colours
    normal: Texture | None = None
    specular: Texture | None = None
    layers: Layers | None = None
    appearance: Appearance | None = None  # for a material from a model's file; it holds all the maps
    culls_backs: bool = False  # for a prop's declared material

    @property
    def maps(self) -> list[Texture]:
        """The textures that are bound when it is drawn."""
        if self.appearance:
            return list(self.appearance.maps.values())
        return [each for each in (self.colour, self.normal, self.specular) if each]

    @property
    def has_alpha(self) -> bool:
        """Whether it is a cut-out or is blended."""
        return self.appearance is not None and self.appearance.alpha_mode != "opaque"

    @property
    def is_foliage(self) -> bool:
        """Whether it is for impostors or for the models of `flora.py`. All of those are cut-outs."""
        return self.shader in ("plant", "tree", "undergrowth")

    @property
    def is_blended(self) -> bool:
        """Whether it is drawn after all that is opaque, from far to near."""
        return self.appearance is not None and self.appearance.alpha_mode == "blend"

    @property
    def files(self) -> list[Path]:
        """The full-size image files that its textures are read from."""
        textures = [*self.maps, *(self.layers.textures if self.layers else ())]
        return [image.file() for each in textures for image in each.images if isinstance(image, Source)]


def read_materials(file: Path = SHIPPED_MATERIALS) -> dict[str, Material]:
    """Read a materials file, and return its materials by name. No image is opened yet."""
    declared = read_document(file).fields(["materials"], ["version"])["materials"]
    entries, textures = declared.entries(), _Textures(file.parent / "textures")
    if len(entries) > MAX_MATERIALS:
        raise declared.error(f"there are {len(entries)} materials; the limit is {MAX_MATERIALS}.")
    return {name: _material(name, entry, textures) for name, entry in entries.items()}


def material_for(name: str, appearance: Appearance, declared: dict[str, Material]) -> Material:
    """Return what a part of a model is drawn with, given its own material's name and appearance.

    A part with no base colour map takes the declared material of its name, if there is one. If it is
    see-through or gives light, it stays so, and takes only that material's colour and normal maps.
    """
    named = declared.get(name.lower())
    if named and named.shader == "prop" and appearance.colour is None:
        if appearance.alpha_mode == "opaque" and not (appearance.is_unlit or any(appearance.emissive_factor)):
            return named
        appearance = replace(appearance, colour=named.colour, normal=appearance.normal or named.normal)
    return Material(name, "prop", appearance.colour, appearance=appearance)


class _Textures:
    """The textures of one materials file. An image that several materials name is one texture."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._named: dict[tuple[Source, Role], Texture] = {}

    def source(self, value: Value) -> Source:
        """Return the image file that a value names."""
        return Source(self._root, as_path(value.text()))

    def named(self, value: Value, role: Role) -> Texture:
        """Return the texture of the image file that a value names."""
        source = self.source(value)
        return self._named.setdefault((source, role), Texture(source.name.as_posix(), role, source))


def _material(name: str, entry: Value, textures: _Textures) -> Material:
    shader = _SHADER_OF.get(name, "prop")
    needs, takes = _MAPS[shader]
    fields = entry.fields(["colour", *needs], takes)
    colour, normal, specular = (
        textures.named(fields[role], role) if role in fields else None for role in _ROLES
    )
    if colour and shader == "sky":
        colour.is_shape = True
    return Material(
        name, shader, colour, normal, specular, _layers(fields, textures) if "layers" in fields else None
    )


def _layers(fields: dict[str, Value], textures: _Textures) -> Layers:
    given = fields["layers"].fields(GROUND_LAYERS, CLOSE_LAYERS)
    layers = [given[name].fields([*_ROLES, "size"]) for name in GROUND_LAYERS]
    images = {role: [textures.source(layer[role]) for layer in layers] for role in _ROLES}
    for name in CLOSE_LAYERS:
        own = given[name].fields(["colour", "normal"]) if name in given else None
        for role, ending in _CLOSE_ENDINGS.items():
            shipped = Source(SHIPPED_MATERIALS.parent / "textures", Path("ground", name + ending))
            images[role].append(textures.source(own[role]) if own else shipped)
    colours, normals, speculars = (Texture(f"ground layers, {role}", role, *images[role]) for role in _ROLES)
    sizes = tuple(layer["size"].number(0.5, 4096) for layer in layers)
    return Layers(colours, normals, speculars, textures.named(fields["variation"], "colour"), sizes)
