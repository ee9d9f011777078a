"""The surface cache: the ground's layers, blended and baked once for each tile into a page.

Start at `pages.py`. A page holds material and no light, so the sun can move without any being baked again.
"""
