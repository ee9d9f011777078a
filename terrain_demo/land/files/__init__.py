"""Elevation files and colour images, read a strip of rows at a time."""
