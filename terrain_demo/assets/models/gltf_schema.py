"""The parts of glTF 2.0's JSON that we read, with the specification's defaults. msgspec checks the types."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec

Index = Annotated[int, msgspec.Meta(ge=0)]
Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Vec4 = tuple[float, float, float, float]
Kind = TypeVar("Kind")

TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = 4, 5, 6  # lower modes are points and lines


class Property(msgspec.Struct, rename="camel", kw_only=True, frozen=True):
    """What every glTF object may have."""

    name: Any = ""
    extensions: dict[str, Any] = {}

    def extension(self, name: str, kind: type[Kind]) -> Kind | None:
        """Return this object's extension of that name, if it has it."""
        return msgspec.convert(self.extensions[name], kind, strict=False) if name in self.extensions else None


class Buffer(Property, frozen=True):
    """Bytes in a file, in a data URI or, with no URI, in a GLB's binary chunk."""

    uri: str | None = None


class BufferView(Property, frozen=True):
    """A range of a buffer."""

    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Index = 0


class SparseArray(Property, frozen=True):
    """Where a sparse accessor's indices or values lie. Only the indices have a type of their own."""

    buffer_view: Index
    byte_offset: Index = 0
    component_type: Literal[5121, 5123, 5125] = 5125


class Sparse(Property, frozen=True):
    """The elements of an accessor that differ from those in its buffer view."""

    count: Index
    indices: SparseArray
    values: SparseArray


class Accessor(Property, frozen=True):
    """A typed array in a buffer view, or zeros if it has none."""

    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Index
    type: str
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Image(Property, frozen=True):
    """An encoded image, in a buffer view or at a URI."""

    uri: str = ""
    buffer_view: Index | None = None


class Sampler(Property, frozen=True):
    """A texture's filters and wrap modes, as OpenGL's constants."""

    mag_filter: int = 0
    min_filter: int = 0
    wrap_s: int = 0
    wrap_t: int = 0


class Texture(Property, frozen=True):
    """An image and a sampler."""

    source: Index | None = None
    sampler: Index | None = None


class TextureInfo(Property, frozen=True):
    """A material's use of a texture. `scale` is for normal maps, and `strength` for occlusion maps."""

    index: Index
    tex_coord: Index = 0
    scale: float = 1.0
    strength: float = 1.0


class TextureTransform(Property, frozen=True):
    """KHR_texture_transform."""

    offset: Vec2 = (0.0, 0.0)
    rotation: float = 0.0
    scale: Vec2 = (1.0, 1.0)
    tex_coord: Index | None = None


class MetallicRoughness(Property, frozen=True):
    """The core material model."""

    base_color_factor: Annotated[tuple[float, ...], msgspec.Meta(min_length=3, max_length=4)] = (1, 1, 1, 1)
    base_color_texture: TextureInfo | None = None
    metallic_factor: float = 1.0
    roughness_factor: float = 1.0
    metallic_roughness_texture: TextureInfo | None = None


class SpecularGlossiness(Property, frozen=True):
    """KHR_materials_pbrSpecularGlossiness, which older files have in place of the core model."""

    diffuse_factor: Vec4 = (1.0, 1.0, 1.0, 1.0)
    diffuse_texture: TextureInfo | None = None
    specular_factor: Vec3 = (1.0, 1.0, 1.0)
    glossiness_factor: float = 1.0
    specular_glossiness_texture: TextureInfo | None = None


class EmissiveStrength(Property, frozen=True):
    """KHR_materials_emissive_strength."""

    emissive_strength: float = 1.0


class Transmission(Property, frozen=True):
    """KHR_materials_transmission."""

    transmission_factor: float = 0.0
    transmission_texture: TextureInfo | None = None


class Material(Property, frozen=True):
    """A surface's look. With no fields given, it is the default material."""

    pbr_metallic_roughness: MetallicRoughness = msgspec.field(default_factory=MetallicRoughness)
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: Vec3 = (0.0, 0.0, 0.0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False


class Primitive(Property, frozen=True):
    """Geometry with one material. Attributes, morph targets and indices name accessors."""

    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Annotated[int, msgspec.Meta(ge=0, le=TRIANGLE_FAN)] = TRIANGLES
    targets: list[dict[str, Index]] = []


class Mesh(Property, frozen=True):
    """Primitives, and the default weights of their morph targets."""

    primitives: list[Primitive]
    weights: tuple[float, ...] = ()


class Skin(Property, frozen=True):
    """The nodes that are a mesh's joints."""

    joints: list[Index]
    inverse_bind_matrices: Index | None = None


class Node(Property, frozen=True):
    """A transform in the scene's tree, which may hold a mesh."""

    children: list[Index] = []
    mesh: Index | None = None
    skin: Index | None = None
    weights: tuple[float, ...] = ()
    matrix: Annotated[list[float], msgspec.Meta(min_length=16, max_length=16)] | None = None
    translation: Vec3 = (0.0, 0.0, 0.0)
    rotation: Vec4 = (0.0, 0.0, 0.0, 1.0)
    scale: Vec3 = (1.0, 1.0, 1.0)


class Instancing(Property, frozen=True):
    """EXT_mesh_gpu_instancing: accessors with a translation, rotation and scale for each copy of a mesh."""

    attributes: dict[str, Index] = {}


class Visibility(Property, frozen=True):
    """KHR_node_visibility."""

    visible: bool = True


class Scene(Property, frozen=True):
    """The roots of a tree of nodes."""

    nodes: list[Index] = []


class Document(Property, frozen=True):
    """The whole JSON of a file."""

    extensions_required: list[str] = []
    extensions_used: list[str] = []
    scene: Index = 0
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    skins: list[Skin] = []
    materials: list[Material] = []
    textures: list[Texture] = []
    samplers: list[Sampler] = []
    images: list[Image] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
