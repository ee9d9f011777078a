"""The head-up display: the console, menu, statistics, map, legend, notices and a route's cards.

Nothing here calls OpenGL. Each overlay adds text and boxes to a Canvas, which the renderer draws over the
frame in one call. Start at `canvas.py`. `instruments.py` chooses the overlays that settings switch on.
"""
