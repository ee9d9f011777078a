"""Getting an OpenGL 3.3 core context."""

import sys

import moderngl

from terrain_demo.errors import UserError

Context = moderngl.Context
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


def offscreen_context() -> Context:
    """One that needs no window, and on Linux no display."""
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
