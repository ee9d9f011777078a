"""Telling a text format from the start of a file, and decoding the file."""

import re

from bs4.dammit import EncodingDetector, UnicodeDammit

HEAD_BYTES = 2**16  # in which a signature must lie


def xml_signature(root: str) -> str:
    """Return a pattern for XML whose first element has this name."""
    return rf"(?:\s|<!--.*?(?:-->|\Z)|<[?!][^>]*>|\]\s*>)*+<(?:[\w.-]+:)?{root}"


GPX_SIGNATURE = xml_signature("gpx")
KML_SIGNATURE = xml_signature(r"(?:kml|Document|Folder|Placemark)\b")
JSON_SIGNATURE = r'\s*(?:\[\s*)?\{\s*"'


def has_signature(data: bytes, signature: str) -> bool:
    """Say whether a file starts with a pattern."""
    # Signatures are ASCII, so dropping all other bytes finds them in UTF-16 and after a BOM too.
    return bool(re.match(signature, re.sub(rb"[^\t\n\r -~]+", b"", data[:HEAD_BYTES]).decode(), re.DOTALL))


def decode_markup(data: bytes) -> str:
    """Decode by the BOM, or as UTF-8, or as declared, or as Windows-1252: the first that fits."""
    declared = EncodingDetector.find_declared_encoding(data[:1024]) or "utf-8"
    return UnicodeDammit(data, user_encodings=["utf-8", declared, "windows-1252"]).unicode_markup or ""
