"""The seeded generator of the shipped textures. Run it with `python -m art`."""
