"""Textures at five sizes: the LOD folders on disk, and the cache that chooses among them."""
