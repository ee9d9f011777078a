"""Drawing with OpenGL 3.3 core. Only this package uses moderngl, and it is handed data, never the scene.

Start at `renderer.py`, which runs the passes in order. `passes/` has each pass beside its GLSL,
`surface_cache/` bakes the ground's pages, `gl/` wraps the device, and `shaders/` has the GLSL that they
share.
"""
