"""The surface cache: the ground's layers, light and shadows, baked once for each tile into a page.

Start at `pages.py`. `shadow_baker.py` draws the shadows of props and plants that go into a page.
"""
