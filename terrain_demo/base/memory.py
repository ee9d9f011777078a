"""Making sure that memory which is freed goes back to the system, or is used again."""

import ctypes
import platform
import weakref
from collections.abc import Callable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def weakly(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Return a bound method in a form that its own object can hold, in a cache or a helper, with no cycle.

    Only a full garbage collection frees a cycle, and a flight may see none in an hour of reloads.
    """
    reference = weakref.WeakMethod(method)

    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        bound = reference()
        assert bound, "its object is gone"
        return bound(*arguments, **keywords)

    return call


def tune_malloc() -> None:
    """Have glibc give large blocks back at once, and keep all the small ones in one heap.

    It would learn to keep large blocks in its heap, where a flight's textures left gigabytes. It would also
    give each thread a heap whose free space no other thread can use.
    """
    if library := _glibc():
        library.mallopt(_MMAP_THRESHOLD, 2**20)
        library.mallopt(_TRIM_THRESHOLD, 2**24)
        library.mallopt(_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    """Return the free pages in the midst of glibc's heap to the system. It takes a few milliseconds."""
    if library := _glibc():
        library.malloc_trim(0)


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
