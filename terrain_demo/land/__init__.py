"""The ground: heights on a lattice, read from files or made from noise, and cut into tiles."""
