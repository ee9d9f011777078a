"""Writes a mesh as GLB: one primitive to a material, with no images."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from trimesh import Scene, Trimesh
from trimesh.visual.material import PBRMaterial
from trimesh.visual.texture import TextureVisuals

from art.buildings.mesh import Mesh
from art.buildings.occlusion import baked_shade

TO_Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


def save_model(mesh: Mesh, rng: Generator, file: Path) -> None:
    patches = mesh.patches
    sizes = [len(patch.positions) for patch in patches]
    positions = np.vstack([patch.positions for patch in patches])
    normals = np.vstack([patch.normals for patch in patches])
    uv = np.vstack([patch.uv for patch in patches])
    firsts = np.cumsum(sizes) - sizes
    triangles = np.vstack([patch.triangles + first for patch, first in zip(patches, firsts, strict=True)])
    materials = np.repeat([patch.finish.material for patch in patches], sizes)
    tints = np.repeat([patch.finish.tint for patch in patches], sizes, axis=0)
    colours = np.clip(tints * baked_shade(rng, positions, normals, triangles), 0, 1)
    vertices = np.hstack([positions @ TO_Y_UP, normals @ TO_Y_UP, uv, np.rint(colours * 255)]).round(4)

    scene = Scene()
    for name in sorted(set(materials)):
        corners = triangles[materials[triangles[:, 0]] == name].ravel()
        shared, faces = np.unique(vertices[corners], axis=0, return_inverse=True)
        material = PBRMaterial(name=str(name), metallicFactor=0)  # type: ignore[no-untyped-call]
        visual = TextureVisuals(uv=shared[:, 6:8], material=material)  # type: ignore[no-untyped-call]
        visual.vertex_attributes["color"] = np.insert(shared[:, 8:], 3, 255, axis=1).astype(np.uint8)
        part = Trimesh(
            shared[:, :3], faces.reshape(-1, 3), vertex_normals=shared[:, 3:6], visual=visual, process=False
        )
        scene.add_geometry(part, geom_name=str(name))
    scene.export(file, include_normals=True)  # type: ignore[no-untyped-call]
