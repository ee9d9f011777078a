"""Getting an OpenGL 3.3 core context."""

import os
import shutil
import sys
from contextlib import suppress

import moderngl

from terrain_demo.errors import UserError
from terrain_demo.files import user_cache

Context = moderngl.Context
_SHADER_CACHE_BYTES = 2**24
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software renderer", "microsoft basic render")


def is_software(renderer_name: str) -> bool:
    return any(name in renderer_name.lower() for name in _SOFTWARE)


class NoOpenGL(UserError):
    def __init__(self, cause: object) -> None:
        super().__init__(
            f"no usable OpenGL 3.3 was found ({cause}).\n"
            "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri\n"
            "On Fedora: sudo dnf install mesa-libEGL mesa-libGL mesa-dri-drivers\n"
            "Elsewhere, install the driver from the maker of your graphics card."
        )


def spare_a_full_disk() -> None:
    """Before any context is made. Mesa maps its shader cache, and dies of a bus error if that has no room."""
    with suppress(OSError):
        if shutil.disk_usage(user_cache("").parent).free < _SHADER_CACHE_BYTES:
            os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"


def offscreen_context() -> Context:
    """One that needs no window, and on Linux no display."""
    spare_a_full_disk()
    backend = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        return moderngl.create_context(330, standalone=True, **backend)  # type: ignore[arg-type]
    except Exception as error:  # glcontext raises nothing narrower
        raise NoOpenGL(error) from error


def window_context() -> Context:
    """The one that a window has just made current."""
    try:
        return moderngl.create_context(330)
    except Exception as error:
        raise NoOpenGL(error) from error
