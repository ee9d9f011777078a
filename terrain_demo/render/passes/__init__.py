"""The passes of a frame, each beside its GLSL. `render/renderer.py` runs them in order.

`batches.py` draws the ground, water, plants and props, and is the place to start.
"""
