"""Hot loops, compiled by Numba.

A kernel takes scalars and arrays, and does not check its indices: validate outside it. `fastmath` stays off,
because neighbouring tiles must compute their shared edge samples to the same bits.
"""

import hashlib
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.dispatcher import Dispatcher

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function on its first call, and keep the machine code on disk. It releases the GIL.

    Any constant or kernel that it takes from another file must be imported by name.
    """
    return _compiled(function, nogil=True)


def frame_kernel(function: Function) -> Function:
    """The same, for a short loop on the frame thread. It keeps the GIL, which is slow to win back.

    It may not allocate arrays. That spares it the reference counting of every array in every call.
    """
    return _compiled(function, _nrt=False)


def _compiled(function: Function, **options: Any) -> Function:
    # Numba's cache sees changes to the function's own file only. The name, which is in its key, adds the
    # rest.
    used = [function.__globals__.get(name) for name in function.__code__.co_names]
    digest = hashlib.sha256(repr([*map(_identity, used), os.getenv("NUMBA_BOUNDSCHECK")]).encode())
    function.__qualname__ += f"_{digest.hexdigest()[:8]}"
    options |= {"cache": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def _identity(value: object) -> object:
    if isinstance(value, Dispatcher):
        code = value.py_func.__code__
        return value.py_func.__qualname__, code.co_code, code.co_consts[1:]
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return value if isinstance(value, int | float | tuple | np.dtype) else None
