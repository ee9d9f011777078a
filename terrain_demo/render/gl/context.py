"""Creates an OpenGL 3.3 core context, off screen or for a window."""

import os
import platform
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import moderngl

from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import user_cache

Context = moderngl.Context
_SHADER_CACHE_BYTES = 2**24
_SHADER_CACHE, _NO_SHADER_CACHE = "MESA_SHADER_CACHE_DIR", "MESA_SHADER_CACHE_DISABLE"
_VECTOR_WIDTH = "LP_NATIVE_VECTOR_WIDTH"
_DRIVER_CHOICES = "GALLIUM_DRIVER", "MESA_LOADER_DRIVER_OVERRIDE"
_HOW_TO_GET_OPENGL = {
    "win32": "Install the driver from the maker of your graphics card. In a virtual machine, turn on 3D.",
    "darwin": "macOS has it built in, but not in every virtual machine or remote session.",
}.get(
    sys.platform,
    "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri\n"
    "On Fedora: sudo dnf install mesa-libEGL mesa-libGL mesa-dri-drivers\n"
    "Elsewhere, install the driver from the maker of your graphics card.",
)
_DEVICE_VARIABLE = "TERRAIN_DEMO_EGL_DEVICE"
_MAX_EGL_DEVICES = 64
# glcontext cannot list devices. These of its errors mean that there are no more, or that EGL is missing.
_NO_MORE_DEVICES = re.compile("requested device index|not loaded|not found|eglQueryDevices")
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software renderer", "microsoft basic render")


def is_software(renderer_name: str) -> bool:
    """Return whether a GL_RENDERER string names a renderer that draws on the CPU."""
    return any(name in renderer_name.lower() for name in _SOFTWARE)


class NoOpenGL(UserError):
    """No OpenGL 3.3 context could be made. The message says what to install on this system."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"no usable OpenGL 3.3 was found ({cause}).\n{_HOW_TO_GET_OPENGL}")


def configure_mesa() -> None:
    """Set the environment variables that Mesa reads as it loads. Call it before making any context."""
    disable_shader_cache_if_disk_is_full()
    if sys.platform == "linux" and platform.machine() == "aarch64":
        _widen_llvmpipe_vectors()


def _widen_llvmpipe_vectors() -> None:
    """Have llvmpipe shade eight pixels at once, as it does with AVX. On Arm that saves a sixth of a frame."""
    # Zink over Mesa's software Vulkan reads the same variable, and crashes at that width.
    if _VECTOR_WIDTH in os.environ or "zink" in map(os.environ.get, _DRIVER_CHOICES):
        return
    # Mesa's shader cache does not record the width, so it must not be shared with other programs.
    chosen = os.environ.get(_SHADER_CACHE)
    folder = Path(chosen, "terrain-demo") if chosen else user_cache("shaders")
    os.environ.update({_VECTOR_WIDTH: "256", _SHADER_CACHE: str(folder)})
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        os.environ[_NO_SHADER_CACHE] = "true"  # or Mesa would print a complaint


def disable_shader_cache_if_disk_is_full() -> None:
    """Turn off Mesa's shader cache if the disk is full, when Mesa would crash."""
    with suppress(OSError):
        if shutil.disk_usage(user_cache("").parent).free < _SHADER_CACHE_BYTES:
            os.environ.setdefault(_NO_SHADER_CACHE, "true")


@contextmanager
def restoring_environment() -> Iterator[None]:
    """Make a context within this to leave the environment as it was. Mesa has read it by then."""
    before = {name: os.environ.get(name) for name in (_NO_SHADER_CACHE, _SHADER_CACHE, _VECTOR_WIDTH)}
    try:
        yield
    finally:
        for name, value in before.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})


def offscreen_context() -> Context:
    """Create a context that needs no window, and on Linux no display, and make it current."""
    configure_mesa()
    if sys.platform == "linux":
        return _egl_context(os.environ.get(_DEVICE_VARIABLE, "").strip())
    try:
        return _create_context(standalone=True)
    except Exception as error:  # glcontext raises nothing narrower
        raise NoOpenGL(error) from error


def window_context() -> Context:
    """Wrap the context that a window has just made current."""
    try:
        return _create_context()
    except Exception as error:
        raise NoOpenGL(error) from error


def _create_context(**options: Any) -> Context:
    context = moderngl.create_context(330, **options)
    # moderngl reads the limits once, on first use. OpenGL 3.3 lacks one of them, which sets an error.
    _ = context.info
    context.clear_errors()
    return context


def _egl_context(wanted: str) -> Context:
    """Open the EGL device that `wanted` numbers or names, or else the first GPU, or else a software one."""
    devices: list[str] = []  # each one's name, or why it failed
    software: Context | None = None
    # glcontext's own variable overrides the index that we pass, so there is then only one device to try.
    for index in range(1 if os.environ.get("GLCONTEXT_DEVICE_INDEX") else _MAX_EGL_DEVICES):
        try:
            context = _create_context(standalone=True, backend="egl", device_index=index)
        except Exception as error:  # glcontext raises nothing narrower
            if not _NO_MORE_DEVICES.search(str(error)):
                devices.append(f"device {index}: {error}")
                continue
            if not devices:
                raise NoOpenGL(error) from error
            break
        name = context.info["GL_RENDERER"]
        devices.append(f"device {index}: {name}")
        is_named = wanted == str(index) if wanted.isdigit() else wanted.casefold() in name.casefold()
        is_chosen = is_named if wanted else not is_software(name)
        if is_chosen:
            if software:
                software.release()
            return context
        if wanted or software:
            context.release()
        else:
            software = context
    if wanted:
        found = "\n".join(devices)
        raise UserError(f"{_DEVICE_VARIABLE} is {wanted!r:.60}, but no such device works. EGL has:\n{found}")
    if not software:
        raise NoOpenGL("; ".join(devices))
    software.mglo.__enter__()  # a later device may have been made current
    return software
