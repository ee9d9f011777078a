"""The passes of a frame, each beside its GLSL. `render/renderer.py` runs them in order.

`batches.py` draws the ground, water, plants and props, and is the place to start.

To add a pass, make, call and compile it in `renderer.py`. A sampler gets its unit in `gl/device.py`, and a
constant goes in `shader_source.py`. Shaders are found by name, so no two may share one.
"""
