"""Hot loops, compiled by Numba.

A kernel takes scalars and arrays, and does not check its indices: validate outside it. `fastmath` stays off,
because neighbouring tiles must compute their shared edge samples to the same bits. Numba is slow to import,
so that waits for the first call of a kernel.
"""

import hashlib
import importlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, update_wrapper
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from terrain_demo.base.progress import progress_bar

Function = TypeVar("Function", bound=Callable[..., Any])
# A structured array, or one element of it. Inside a kernel its fields are attributes: `points[i].height`.
Records = Any
Record = Any
KERNELS: list["_Kernel"] = []  # of all the modules imported so far


def kernel(function: Function) -> Function:
    """Compile a function on its first call, and keep the machine code on disk. It releases the GIL.

    Any constant or kernel that it takes from another file must be imported by name.
    """
    return cast(Function, _Kernel(function, nogil=True))


def frame_kernel(function: Function) -> Function:
    """The same, for a short loop on the frame thread. It keeps the GIL, which is slow to win back.

    It may not allocate arrays. That spares it the reference counting of every array in every call.
    """
    return cast(Function, _Kernel(function, _nrt=False))


def inlined(function: Function) -> Function:
    """Let kernels call a small function, which is compiled into them. Python calls it uncompiled."""
    return cast(Function, _Inlined(function, forceinline=True, no_cpython_wrapper=True))


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show a progress bar while the block compiles kernels. Loading them from the disk shows nothing."""
    event: Any = importlib.import_module("numba.core.event")
    total = sum(not isinstance(each, _Inlined) for each in KERNELS)
    with progress_bar("compiling, which is needed only once", total, "kernels") as bar:

        class Counter(event.Listener):  # type: ignore[misc]
            """Hears of each function that Numba compiles, which includes its own."""

            def on_start(self, _: object) -> None:
                pass

            def on_end(self, compiled: Any) -> None:
                bar.update(compiled.data["dispatcher"].stats.cache_path is not None and bar.n < total)

        with event.install_listener("numba:compile", Counter()):
            yield


class _Kernel:
    """A function that is handed to Numba when it is first needed."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        self.py_func, self._options = function, options
        update_wrapper(self, function)
        KERNELS.append(self)

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)

    @cached_property
    def dispatcher(self) -> Any:
        numba: Any = importlib.import_module("numba")

        # Numba's cache sees changes to the function's own file only. The name, which is in its key, adds the
        # rest.
        digest = hashlib.sha256(repr([_identity(self), numba.__version__, numba.config.BOUNDSCHECK]).encode())
        source = self.py_func
        renamed = FunctionType(source.__code__, source.__globals__, argdefs=source.__defaults__)
        renamed.__qualname__ += f"_{digest.hexdigest()[:8]}"
        dispatcher = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **self._options)(renamed)
        if not isinstance(self, _Inlined):
            with suppress(RuntimeError):  # no folder can be written, so every run compiles
                dispatcher.enable_caching()
                # Nor is a full disk a reason to stop.
                dispatcher._cache.save_overload = _ignoring_os_errors(dispatcher._cache.save_overload)
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this when one kernel calls another."""
        return self.dispatcher._numba_type_


class _Inlined(_Kernel):
    """A function that is compiled only as a part of the kernels that call it."""

    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)


def _ignoring_os_errors(function: Callable[..., None]) -> Callable[..., None]:
    def call(*arguments: object) -> None:
        with suppress(OSError):
            function(*arguments)

    return call


def _identity(value: object, callers: tuple[object, ...] = ()) -> object:
    """Return all that a kernel's machine code takes from a global value, in a form with a stable repr."""
    if isinstance(value, _Kernel) and value not in callers:
        code, scope = value.py_func.__code__, value.py_func.__globals__
        used = [_identity(scope.get(name), (*callers, value)) for name in code.co_names]
        return code.co_code, code.co_names, [*map(_identity, code.co_consts)], used
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return value if isinstance(value, int | float | str | tuple | np.dtype | np.number) else None
