"""Downloads the elevation, land cover and satellite colour of any place, as GeoTIFFs in the user's cache.

Start with `order.py`, which says what is fetched and when. `names.py` turns a name into a `Place`.
`heights.py` makes its elevation from web map tiles, and `worldcover.py` its cover and colour from parts of
cloud-optimised GeoTIFFs. All of them ask through a `Fetcher`, and only `client.py` touches the network: GDAL
is given bytes and local files, never a URL. `world/downloaded.py` opens the results like any user's files.
"""
