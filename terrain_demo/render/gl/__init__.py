"""The OpenGL device: contexts, shader programs, buffers, textures and framebuffers.

Nothing here knows about terrain. Start at `device.py`.
"""
