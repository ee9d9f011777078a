"""Hot loops, compiled by Numba.

A kernel takes scalars and arrays, and does not check its indices: validate outside it. `fastmath` stays off,
because neighbouring tiles must compute their shared edge samples to the same bits. Numba is slow to import,
so that waits for the first call of a kernel.
"""

import hashlib
import importlib
from collections.abc import Callable
from functools import cached_property, update_wrapper
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
# A structured array, or one element of it. Inside a kernel its fields are attributes: `points[i].height`.
Records = Any
Record = Any


def kernel(function: Function) -> Function:
    """Compile a function on its first call, and keep the machine code on disk. It releases the GIL.

    Any constant or kernel that it takes from another file must be imported by name.
    """
    return cast(Function, _Kernel(function, nogil=True, cache=True))


def frame_kernel(function: Function) -> Function:
    """The same, for a short loop on the frame thread. It keeps the GIL, which is slow to win back.

    It may not allocate arrays. That spares it the reference counting of every array in every call.
    """
    return cast(Function, _Kernel(function, _nrt=False, cache=True))


def inlined(function: Function) -> Function:
    """Let kernels call a small function, which is compiled into them. Python calls it uncompiled."""
    return cast(Function, _Inlined(function, forceinline=True, no_cpython_wrapper=True))


class _Kernel:
    """A function that is handed to Numba when it is first needed."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        self.py_func, self._options = function, options
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)

    @cached_property
    def dispatcher(self) -> Any:
        numba: Any = importlib.import_module("numba")

        # Numba's cache sees changes to the function's own file only. The name, which is in its key, adds the
        # rest.
        digest = hashlib.sha256(repr([_identity(self), numba.config.BOUNDSCHECK]).encode())
        source = self.py_func
        renamed = FunctionType(source.__code__, source.__globals__, argdefs=source.__defaults__)
        renamed.__qualname__ += f"_{digest.hexdigest()[:8]}"
        return numba.njit(error_model="numpy", no_cfunc_wrapper=True, **self._options)(renamed)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this when one kernel calls another."""
        return self.dispatcher._numba_type_


class _Inlined(_Kernel):
    """A function that is compiled only as a part of the kernels that call it."""

    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)


def _identity(value: object, callers: tuple[object, ...] = ()) -> object:
    """Return all that a kernel's machine code takes from a global value, in a form with a stable repr."""
    if isinstance(value, _Kernel) and value not in callers:
        code, scope = value.py_func.__code__, value.py_func.__globals__
        used = [_identity(scope.get(name), (*callers, value)) for name in code.co_names]
        return code.co_code, code.co_names, [*map(_identity, code.co_consts)], used
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return value if isinstance(value, int | float | str | tuple | np.dtype | np.number) else None
