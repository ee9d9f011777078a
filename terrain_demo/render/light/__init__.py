"""What the world's shaders are lit from: the atmosphere's tables, and the shadow maps.

Start at `atmosphere.py`. The function that every surface calls is `lit`, in `render/shaders/light.glsl`.
"""
