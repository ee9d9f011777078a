"""Reading the meshes of a glTF 2.0 or GLB file's default scene, as Khronos's specification defines them."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from terrain_demo.assets.models import gltf_schema as schema
from terrain_demo.assets.models.companions import Companions
from terrain_demo.assets.models.gltf_file import GltfFile
from terrain_demo.assets.models.gltf_materials import IMAGE_EXTENSIONS, Materials
from terrain_demo.assets.models.gltf_nodes import (
    instance_count,
    instance_transforms,
    joint_transforms,
    walk_scene,
)
from terrain_demo.assets.models.piece import BadModel, Piece, check_piece_count, check_triangle_count
from terrain_demo.base.geometry import Floats, Ints

EXTENSIONS = {
    "EXT_mesh_gpu_instancing",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_variants",  # the default variant is drawn
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    *IMAGE_EXTENSIONS,
}
# Exporters mark this as required, but a model's lights can be left out as its cameras are.
_LIGHTS = "KHR_lights_punctual"
_DRACO = "KHR_draco_mesh_compression"


def read_pieces(data: bytes, companions: Companions) -> list[Piece]:
    """Return a piece for each triangle primitive of each node that shows."""
    file = GltfFile(data, companions)
    document = file.document
    if lacking := set(document.extensions_required) - EXTENSIONS - {_LIGHTS}:
        raise _refusal(lacking)
    scene = list(walk_scene(document))
    transforms = {each.number: each.transform for each in scene}
    shown = [
        (each, document.meshes[each.node.mesh])
        for each in scene
        if each.is_visible and each.node.mesh is not None
    ]
    # The counts are checked before any array is read.
    check_piece_count(sum(len(mesh.primitives) for _, mesh in shown))
    check_triangle_count(
        sum(
            instance_count(document, placed.node) * _triangle_count(document, primitive)
            for placed, mesh in shown
            for primitive in mesh.primitives
        )
    )

    materials, pieces = Materials(file), []
    for placed, mesh in shown:
        if not (primitives := [each for each in mesh.primitives if _triangle_count(document, each)]):
            continue
        copies, joints = instance_transforms(file, placed), None
        skin = None if placed.node.skin is None else document.skins[placed.node.skin]
        if skin and transforms.keys() >= set(skin.joints):
            joints = joint_transforms(file, skin, transforms)
            if np.allclose(joints, placed.transform, rtol=0, atol=1e-4):  # it stands as it was modelled
                joints = None
            else:  # the joints take the place of the node's own transform
                copies = np.eye(4)[None]
        copies = copies[copies[:, :3, :3].any(axis=(1, 2))]  # a scale of zero is how animators hide things
        for primitive in primitives if len(copies) else []:
            piece = _piece(file, materials, primitive, placed.node.weights or mesh.weights, joints)
            pieces.append(replace(piece, transforms=copies))
    if pieces:
        _warn_of_omissions(file, [mesh for _, mesh in shown])
    return pieces


def _refusal(extensions: set[str]) -> BadModel:
    names = ", ".join(sorted(extensions))
    mend = "compression" if "compression" in names or "basisu" in names else "that"
    return BadModel(f"needs {names:.300}, which terrain-demo lacks. Export it without {mend}")


def _warn_of_omissions(file: GltfFile, meshes: list[schema.Mesh]) -> None:
    """Name what would have changed the picture. Other optional extensions are data, or have a fallback."""
    used = set(file.document.extensions_used) - EXTENSIONS
    if names := sorted(each for each in used if "_materials_" in each or each == _LIGHTS):
        file.companions.leave_out(", ".join(names), "terrain-demo lacks that")
    if any(each.mode < schema.TRIANGLES for mesh in meshes for each in mesh.primitives):
        file.companions.leave_out("its points and lines", "only surfaces are drawn")


def _triangle_count(document: schema.Document, primitive: schema.Primitive) -> int:
    if primitive.mode < schema.TRIANGLES or "POSITION" not in primitive.attributes:
        return 0
    listed = primitive.attributes["POSITION"] if primitive.indices is None else primitive.indices
    corners = document.accessors[listed].count
    return corners // 3 if primitive.mode == schema.TRIANGLES else max(corners - 2, 0)


def _triangles(file: GltfFile, primitive: schema.Primitive) -> Ints:
    """Return a list, strip or fan as separate triangles, shape (m, 3)."""
    first = np.arange(_triangle_count(file.document, primitive))
    if primitive.mode == schema.TRIANGLE_STRIP:
        corners = np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])
    elif primitive.mode == schema.TRIANGLE_FAN:
        corners = np.column_stack([first + 1, first + 2, 0 * first])
    else:
        corners = 3 * first[:, None] + np.arange(3)
    return (
        corners
        if primitive.indices is None
        else file.array(primitive.indices).ravel()[corners].astype(np.int64)
    )


def _piece(
    file: GltfFile,
    materials: Materials,
    primitive: schema.Primitive,
    morph_weights: tuple[float, ...],
    joints: Floats | None,
) -> Piece:
    """Read a primitive, morphed and then skinned by `joints` (joints, 4, 4) if they are given."""
    stored = file.document.accessors[primitive.attributes["POSITION"]]
    if _DRACO in primitive.extensions and stored.buffer_view is None:
        raise _refusal({_DRACO})
    # Many primitives may share one long list of vertices.
    used, triangles = np.unique(_triangles(file, primitive), return_inverse=True)
    if used[0] < 0 or used[-1] >= stored.count:
        raise BadModel("has a face that names a vertex which is not in the file")
    attribute = cache(partial(_attribute, file, primitive, used, morph_weights))

    positions, normals = attribute("POSITION", 3), attribute("NORMAL", 3)
    assert positions is not None
    if joints is not None and "JOINTS_0" in primitive.attributes:
        blended = _blend_joints(file, primitive, used, joints)
        positions = np.einsum("nij,nj->ni", blended[:, :3, :3], positions) + blended[:, :3, 3]
        normals = None if normals is None else np.einsum("nij,nj->ni", blended[:, :3, :3], normals)

    surface, colours = materials.surface(primitive.material), np.ones((len(used), 4))
    if (given := attribute("COLOR_0", 3, 4)) is not None:
        channels = given.shape[1] if surface.uses_vertex_alpha else 3
        colours[:, :channels] = given[:, :channels]
    uvs = {}
    for slot, mapping in surface.mappings.items():
        uv = attribute(mapping.attribute, 2)
        uvs[slot] = np.zeros((len(used), 2)) if uv is None else mapping.apply(uv)
    return Piece(
        surface.name,
        surface.appearance,
        positions,
        triangles.reshape(-1, 3),
        normals,
        uvs,
        colours * surface.factor,
        is_faceted=True,
    )


def _attribute(
    file: GltfFile,
    primitive: schema.Primitive,
    used: Ints,
    morph_weights: tuple[float, ...],
    name: str,
    *widths: int,
) -> Floats | None:
    """Return an attribute of the `used` vertices with its morph targets added, or None if there is none."""
    if name not in primitive.attributes:
        return None
    # Only a quantized file may hold texture coordinates that are whole numbers.
    is_quantized = (
        "KHR_mesh_quantization" in file.document.extensions_used + file.document.extensions_required
    )
    is_fraction = name == "COLOR_0" or (name.startswith("TEXCOORD") and not is_quantized)
    values = file.floats(primitive.attributes[name], used, is_fraction)
    if values.shape[1] not in widths:
        raise BadModel(f"its {name} is not {widths[0]} numbers for each vertex. Export it again")
    for target, weight in zip(primitive.targets, morph_weights, strict=False):
        if weight and name in target:
            file.spend(values.nbytes)
            values = values + weight * file.floats(target[name], used)
    return values


def _blend_joints(file: GltfFile, primitive: schema.Primitive, used: Ints, joints: Floats) -> Floats:
    """Return each used vertex's transform by linear blend skinning, shape (n, 4, 4)."""
    blended = np.zeros((len(used), 4, 4))
    for name, accessor in primitive.attributes.items():
        if name.startswith("JOINTS_"):
            file.spend(blended.nbytes)
            weights = file.floats(
                primitive.attributes[name.replace("JOINTS", "WEIGHTS")], used, is_fraction=True
            )
            for numbers, shares in zip(file.array(accessor)[used].T, weights.T, strict=True):
                blended += joints[numbers] * shares[:, None, None]
    return blended
