"""GPS tracks: reading them as devices and apps write them, and placing them on a map.

Start at `formats.read_track`. It unpacks a file, tells its format from its content, and returns a
`track.Track` in WGS84 degrees, without stray fixes (`strays`). `on_map.load_track` then projects that onto
a map as a `MapTrack`, which is what a World holds. `world/vector` parses the formats that layers share.
To add a format, write a module that returns a Track, and give it a signature and a reader in `formats`.
"""
