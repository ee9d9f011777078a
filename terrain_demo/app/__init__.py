"""The interactive program: the window, keyboard, mouse, joysticks and sound. Only this package uses pyglet.

Start with `flythrough.py`, which runs one frame after another. `screen.py` opens the window, through one
subclass of pyglet's window for each system, and `input_router.py` sends input to the console, the bindings
or `menu.py`.
"""

import pyglet

# These must be set before any other part of pyglet is imported.
pyglet.options.shadow_window = False  # otherwise importing pyglet.window needs a display
pyglet.options.debug_gl = False  # otherwise pyglet raises errors left by GL calls that are not its own
# pyglet's other macOS loop handles one event a frame, so input would lag behind slow frames.
pyglet.options.osx_alt_loop = True
# Window and screen sizes are points on macOS and pixels elsewhere. The framebuffer is always pixels.
pyglet.options.dpi_scaling = "stretch" if pyglet.compat_platform == "darwin" else "real"
