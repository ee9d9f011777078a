"""The few OpenGL 3.3 calls that moderngl does not offer."""

import ctypes
import sys
from collections.abc import Callable

import moderngl

from terrain_demo.render.gl.context import is_software

TEXTURE_2D, TEXTURE_2D_ARRAY, TEXTURE_2D_MULTISAMPLE = 0x0DE1, 0x8C1A, 0x9100
TEXTURE_BASE_LEVEL, TEXTURE_MAX_LEVEL, UNPACK_ALIGNMENT = 0x813C, 0x813D, 0x0CF5
READ_FRAMEBUFFER, DRAW_FRAMEBUFFER = 0x8CA8, 0x8CA9
COLOR_ATTACHMENT0, COLOR_BUFFER_BIT = 0x8CE0, 0x4000
R8, RGB5, RGB565, RGBA8, R32F, DEPTH16, DEPTH24 = 0x8229, 0x8050, 0x8D62, 0x8058, 0x822E, 0x81A5, 0x81A6
DEPTH, RED, RGBA, UNSIGNED_BYTE, UNSIGNED_INT = 0x1902, 0x1903, 0x1908, 0x1401, 0x1405
CLIP_DISTANCE0, ALPHA_TO_COVERAGE = 0x3000, 0x809E
RGBA16F, DEPTH_CLAMP = 0x881A, 0x864F

if sys.platform == "win32":
    _FUNCTION = ctypes.WINFUNCTYPE
    _QUICK_FUNCTION = ctypes.PYFUNCTYPE if sys.maxsize > 2**32 else _FUNCTION  # 32 bits need stdcall
else:
    _FUNCTION, _QUICK_FUNCTION = ctypes.CFUNCTYPE, ctypes.PYFUNCTYPE


class RawGL:
    """OpenGL functions loaded through ctypes. They act on the current context."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        draws_here = is_software(context.info["GL_RENDERER"])
        ints: list[type] = [ctypes.c_int]
        self.bind_framebuffer = self.function("glBindFramebuffer", ints * 2)
        self.attach_layer = self.function("glFramebufferTextureLayer", ints * 5)
        self.blit = self.function("glBlitFramebuffer", ints * 10, draws_here)
        self.texture_parameter = self.function("glTexParameteri", ints * 3)
        self.pixel_store = self.function("glPixelStorei", ints * 2)
        self.texture_image_2d = self.function("glTexImage2D", [*ints * 8, ctypes.c_void_p])
        self.texture_image_multisample = self.function("glTexImage2DMultisample", ints * 6)
        self.texture_image_3d = self.function("glTexImage3D", [*ints * 9, ctypes.c_void_p])
        self.use_program = self.function("glUseProgram", ints)
        self.bind_vertex_array = self.function("glBindVertexArray", ints)
        self.multi_draw = self.function(
            "glMultiDrawElementsBaseVertex", [ctypes.c_int, ctypes.c_void_p] * 3, draws_here
        )
        self.depth_range = self.function("glDepthRange", [ctypes.c_double] * 2)

    def function(self, name: str, arguments: list[type], is_slow: bool = False) -> Callable[..., None]:
        """Load an OpenGL function that returns nothing, given its name and ctypes argument types.

        Only a slow one releases the GIL, since winning that back can take longer than a quick one does.
        """
        address = self._context.mglo._context.load_opengl_function(name)
        return (_FUNCTION if is_slow else _QUICK_FUNCTION)(None, *arguments)(address)

    def copy_colour(self, source: int, size: tuple[int, int], target: int, to_size: tuple[int, int]) -> None:
        """Blit colour between two framebuffer ids. moderngl's own copy includes depth and cannot scale."""
        self.bind_framebuffer(READ_FRAMEBUFFER, source)
        self.bind_framebuffer(DRAW_FRAMEBUFFER, target)
        smoothing = moderngl.NEAREST if size == to_size else moderngl.LINEAR
        self.blit(0, 0, *size, 0, 0, *to_size, COLOR_BUFFER_BIT, smoothing)
