"""Grows 3D plants and photographs them into the impostor atlas."""

from art.plants.atlas import write_atlas

__all__ = ["write_atlas"]
