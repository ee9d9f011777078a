"""A terrain flythrough and polygon-pump benchmark. docs/architecture.md is the map."""

__version__ = "0.2.0"
