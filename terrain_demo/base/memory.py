"""Making sure that a texture which is freed gives its memory back to the system."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3


def map_large_blocks() -> None:
    """glibc learns from large blocks to keep them in its heap, where a flight's textures left gigabytes."""
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(_MMAP_THRESHOLD, 2**20)
        library.mallopt(_TRIM_THRESHOLD, 2**24)
