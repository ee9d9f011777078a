"""Making sure that memory which is freed goes back to the system, or is used again."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def map_large_blocks() -> None:
    """Have glibc give large blocks back at once, and keep all the small ones in one heap.

    It would learn to keep large blocks in its heap, where a flight's textures left gigabytes. It would also
    give each thread a heap whose free space no other thread can use.
    """
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(_MMAP_THRESHOLD, 2**20)
        library.mallopt(_TRIM_THRESHOLD, 2**24)
        library.mallopt(_ARENA_MAX, 1)
