"""The transforms of a glTF scene: its tree of nodes, their instances and their skins."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from terrain_demo.assets.models import gltf_schema as schema
from terrain_demo.assets.models.gltf_file import GltfFile
from terrain_demo.assets.models.piece import MAX_PIECES, BadModel
from terrain_demo.base.geometry import Floats


@dataclass(frozen=True)
class PlacedNode:
    """A node of the scene, with its transform (4, 4) from its own axes to the scene's."""

    number: int
    node: schema.Node
    transform: Floats
    is_visible: bool


def walk_scene(document: schema.Document) -> Iterator[PlacedNode]:
    """Yield the nodes of the default scene or, in a file that has no scene, all of them."""
    if document.scenes:
        roots = document.scenes[document.scene].nodes
    else:
        roots = sorted(
            set(range(len(document.nodes))).difference(*(each.children for each in document.nodes))
        )
    top = PlacedNode(-1, schema.Node(), np.eye(4), is_visible=True)
    due = [(top, root) for root in roots]
    # A node should have one parent, but one that has several can still be drawn.
    visits_left = len(document.nodes) + MAX_PIECES - len(due)
    while due:
        parent, number = due.pop()
        node = document.nodes[number]
        visibility = node.extension("KHR_node_visibility", schema.Visibility) or schema.Visibility()
        is_visible = parent.is_visible and visibility.visible
        yield (placed := PlacedNode(number, node, parent.transform @ _local_transform(node), is_visible))
        due += [(placed, child) for child in node.children]
        if (visits_left := visits_left - len(node.children)) < 0:
            raise BadModel("has nodes that contain themselves, or each other many times. Export it again")


def instance_count(document: schema.Document, node: schema.Node) -> int:
    """Return how many copies of its mesh a node draws."""
    return max((document.accessors[each].count for each in _instance_attributes(node).values()), default=1)


def instance_transforms(file: GltfFile, placed: PlacedNode) -> Floats:
    """Return the transform of each copy of a node's mesh, shape (copies, 4, 4)."""
    given = {name: file.floats(each) for name, each in _instance_attributes(placed.node).items()}
    if not given:
        return placed.transform[None]
    return placed.transform @ _compose(
        given.get("TRANSLATION", np.zeros((1, 3))),
        given.get("ROTATION", np.array([[0.0, 0.0, 0.0, 1.0]])),
        given.get("SCALE", np.ones((1, 3))),
    )


def joint_transforms(file: GltfFile, skin: schema.Skin, transforms: dict[int, Floats]) -> Floats:
    """Return each joint's transform from the mesh's axes to the scene's, shape (joints, 4, 4).

    `transforms` holds those of the scene's nodes, by number.
    """
    joints = np.array([transforms[each] for each in skin.joints])
    if skin.inverse_bind_matrices is None:
        return joints
    return joints @ file.floats(skin.inverse_bind_matrices).reshape(-1, 4, 4)[: len(joints)].mT


def _instance_attributes(node: schema.Node) -> dict[str, int]:
    instancing = node.extension("EXT_mesh_gpu_instancing", schema.Instancing) or schema.Instancing()
    return instancing.attributes


def _local_transform(node: schema.Node) -> Floats:
    matrix = np.eye(4) if node.matrix is None else np.reshape(node.matrix, (4, 4)).T
    return np.asarray(
        matrix @ _compose(*(np.array([each]) for each in (node.translation, node.rotation, node.scale)))[0]
    )


def _compose(translations: Floats, quaternions: Floats, scales: Floats) -> Floats:
    """Return matrices (n, 4, 4) that scale, rotate and then translate. Each argument has n rows, or one."""
    # At a length of root two, the products below need no doubling.
    lengths = np.maximum(np.square(quaternions[:, [3, 0, 1, 2]]) @ np.ones(4), 1e-30)
    x, y, z, w = quaternions.T * np.sqrt(2 / lengths)
    rotations = np.array(
        [
            [1 - y * y - z * z, x * y - z * w, x * z + y * w],
            [x * y + z * w, 1 - x * x - z * z, y * z - x * w],
            [x * z - y * w, y * z + x * w, 1 - x * x - y * y],
        ]
    )
    matrices = np.tile(np.eye(4), (max(map(len, (translations, quaternions, scales))), 1, 1))
    matrices[:, :3, :3] = np.moveaxis(rotations, -1, 0) * scales[:, None]
    matrices[:, :3, 3] = translations
    return matrices
