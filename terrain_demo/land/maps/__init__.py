"""From the samples in a file to a land: its scale, holes, water and colour, in memory or on disk."""
