"""Textures at five sizes, from LOD1 (full size) to LOD5 (a sixteenth), with no OpenGL.

`texture.py` gives one texture's pixels at any level, from the LOD folders on disk (`folders.py`) or by
downsampling (`images.py`). `cache.py` decides which level of each is on the GPU, within a budget that
`sharing.py` divides. Start with `cache.py`.
"""
