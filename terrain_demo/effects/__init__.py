"""What is drawn besides land and props: daylight, decals, glows, other players' craft and debug views.

Everything here is plain data, with no OpenGL. Start at `builder.py`, which gathers one frame's effects.
"""
