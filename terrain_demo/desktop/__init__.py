"""The window, and the devices that a person flies with."""

import pyglet

# Both must be set before any other part of pyglet is imported.
pyglet.options.shadow_window = False  # or importing needs a display
pyglet.options.debug_gl = False  # or pyglet raises the errors of GL calls that are not its own
