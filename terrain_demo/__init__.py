"""A terrain flythrough and polygon-pump benchmark. docs/architecture.md is the map."""
