"""One walk, written in each track format in the manner of the devices and apps that use it."""

import gzip
import io
import json
import struct
import zipfile
from datetime import UTC, datetime

import numpy as np

START = datetime(2023, 12, 31, 23, 58, tzinfo=UTC).timestamp()  # so that it passes midnight
_STEPS = np.arange(40)
# Latitude, longitude, elevation and time.
WALK = np.column_stack([46 + _STEPS / 5000, 8 + (_STEPS / 400) ** 2, 900 + 2 * _STEPS, START + 10 * _STEPS])
NAME, HUT = "Crête & co", ("Hütte", 46.002, 8.001)


def iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")


def _each(form, walk):
    return "".join(form.format(lat=lat, lon=lon, ele=ele, time=iso(t)) for lat, lon, ele, t in walk.tolist())


def gpx(walk=WALK):
    fixes = _each('<trkpt lat="{lat}" lon="{lon}"><ele>{ele}</ele><time>{time}</time></trkpt>\n', walk)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<gpx xmlns="http://www.topografix.com/GPX/1/1"><metadata><author><name>Me</name></author></metadata>
<wpt lat="{HUT[1]}" lon="{HUT[2]}"><name>{HUT[0]}</name></wpt>
<trk><name><![CDATA[{NAME}]]></name><link><text>Home</text></link><trkseg>{fixes}</trkseg></trk></gpx>"""


def kml(geometry, others=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>walk.kml</name><Folder><name>Mine</name>
<Placemark><name>{HUT[0]}</name><Point><coordinates>{HUT[2]},{HUT[1]},0</coordinates></Point></Placemark>
<Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>1,1 1,2 2,2 1,1</coordinates></LinearRing>
</outerBoundaryIs></Polygon></Placemark>
<NetworkLink><Link><href>other.kml</href></Link></NetworkLink>
<Placemark><name>{NAME.replace("&", "&amp;")}</name>{geometry}</Placemark></Folder>
{others}</Document></kml>"""


def line_string(walk=WALK, form="{lon},{lat},{ele} "):
    return f"<LineString><coordinates>\n\t{_each(form, walk)}</coordinates></LineString>"


def gx_track(walk=WALK):
    times, places = _each("<when>{time}</when>", walk), _each("<gx:coord>{lon} {lat} {ele}</gx:coord>", walk)
    return f"<gx:Track><when>{iso(START)}</when>{times}<gx:coord/>{places}</gx:Track>"


def kml_points(walk=WALK):
    point = "<TimeStamp><when>{time}</when></TimeStamp>"
    point += "<Point><coordinates>{lon},{lat},{ele}</coordinates></Point>"
    return f"<Folder><name>Points</name>{_each(f'<Placemark>{point}</Placemark>', walk)}</Folder>"


def tcx(walk=WALK, is_course=True):
    def position(lat, lon):
        degrees = f"<LatitudeDegrees>{lat}</LatitudeDegrees><LongitudeDegrees>{lon}</LongitudeDegrees>"
        return f"<Position>{degrees}</Position>"

    fix = f"<Time>{{time}}</Time>{position('{lat}', '{lon}')}<AltitudeMeters>{{ele}}</AltitudeMeters>"
    pulse = "<Trackpoint><HeartRateBpm><Value>90</Value></HeartRateBpm></Trackpoint>"
    tracks = [
        f"<Track>{pulse}{_each(f'<Trackpoint>{fix}</Trackpoint>', half)}</Track>"
        for half in np.array_split(walk, 2)
    ]
    if is_course:
        points = "".join(
            f"<CoursePoint><Name>{name}</Name>{position(*HUT[1:])}<PointType>{kind}</PointType></CoursePoint>"
            for name, kind in [(HUT[0], "Food"), ("Turn left", "Left")]
        )
        body = f"<Courses><Course><Name>{NAME}</Name>{''.join(tracks)}{points}</Course></Courses>"
    else:
        laps = "".join(f"<Lap>{track}</Lap>" for track in tracks)
        body = f"<Activities><Activity>{laps}<Creator><Name>Watch</Name></Creator></Activity></Activities>"
    # Strava pads the start like this.
    return f'          <?xml version="1.0"?>\n<TrainingCenterDatabase>{body}</TrainingCenterDatabase>'


def igc(walk=WALK, date="HFDTEDATE:311223,01", heights="{0:05.0f}{1:05.0f}"):
    def position(lat, lon):
        parts = [divmod(round(abs(degrees) * 60_000), 60_000) for degrees in (lat, lon)]
        return "{:02}{:05}{}{:03}{:05}{}".format(*parts[0], "NS"[lat < 0], *parts[1], "EW"[lon < 0])

    lines = ["AXCT1234", date, f"HOSITSite:{NAME}", "I013636LAD", "C311223120000000000000100"]
    lines += ["C0000000N00000000ETAKEOFF", *[f"C{position(*HUT[1:])} {HUT[0]}  "] * 2]
    lines += [
        f"B{iso(t)[11:19].replace(':', '')}{position(lat, lon)}A{heights.format(ele - 50, ele)}0"
        for lat, lon, ele, t in walk.tolist()
    ]
    return "\r\n".join([*lines, "LXCT a remark", "G0123", ""])


def geojson(geometry=None, **properties):
    geometry = geometry or {"type": "LineString", "coordinates": WALK[:, [1, 0, 2]].tolist()}
    hut = {"type": "Point", "coordinates": HUT[:0:-1]}
    features = [({"name": HUT[0]}, hut), (None, None), ({"name": NAME, **properties}, geometry)]
    features = [{"type": "Feature", "properties": a, "geometry": b} for a, b in features]
    return json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False)


def fit(walk=WALK, order="<", is_course=True, is_compressed=False, sport=17):
    types = {"B": 0x02, "H": 0x84, "i": 0x85, "I": 0x86, "16s": 0x07}

    def define(local, message, fields, developer=b""):
        head = struct.pack(
            f"{order}BxBHB", 0x40 | local | 0x20 * bool(developer), order == ">", message, len(fields)
        )
        body = b"".join(
            bytes([number, struct.calcsize(code), types[code]]) for number, code in fields.items()
        )
        return head + body + developer, struct.Struct(order + "B" + "".join(fields.values())).pack

    def semicircles(*degrees):
        return [round(each * 2**31 / 180) for each in degrees]

    def fit_time(seconds):
        return int(seconds) - 631_065_600

    definition, message = define(0, 31, {4: "B", 5: "16s"}) if is_course else define(0, 18, {5: "B"})
    records = [definition, message(0, sport, *[NAME.encode()] * is_course)]
    definition, message = define(0, 21, {253: "I", 0: "B", 1: "B"})
    records += [definition, message(0, fit_time(walk[0, 3]), 0, 0)]
    if is_compressed:
        definition, message = define(2, 20, {0: "i", 1: "i", 2: "H"})
        records.append(definition)
        for lat, lon, ele, t in walk.tolist():
            records.append(message(0xC0 | fit_time(t) & 31, *semicircles(lat, lon), round(5 * (ele + 500))))
    else:
        fields = {253: "I", 3: "B", 0: "i", 1: "i", 2: "H", 78: "I"}
        definition, message = define(9, 20, fields, developer=bytes([1, 0, 2, 0]))
        records += [definition, message(9, fit_time(walk[0, 3]), 90, *[2**31 - 1] * 2, 0xFFFF, 0) + b"xy"]
        for lat, lon, ele, t in walk.tolist():
            records.append(
                message(9, fit_time(t), 90, *semicircles(lat, lon), 0xFFFF, round(5 * (ele + 500))) + b"xy"
            )
    if is_course:
        definition, message = define(0, 32, {2: "i", 3: "i", 5: "B", 6: "16s"})
        place = semicircles(*HUT[1:])
        records += [definition, message(0, *place, 4, HUT[0].encode()), message(0, *place, 6, b"Left")]
    body = b"".join(records)
    return struct.pack("<BBHI4sH", 14, 32, 2100, len(body), b".FIT", 0) + body + b"\0\0"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def gzipped(data):
    return gzip.compress(as_bytes(data), compresslevel=1, mtime=0)


def as_bytes(data):
    return data if isinstance(data, bytes) else data.encode()


def every_format():
    """The walk with its name, waypoint, heights and times, by a usual name for its file."""
    return {
        "walk.gpx": as_bytes(gpx()),
        "walk.kml": as_bytes(kml(gx_track())),
        "walk.kmz": zipped({"files/icon.png": "", "files/a.kml": "<kml/>", "Walk.kml": kml(gx_track())}),
        "walk.tcx": as_bytes(tcx()),
        "walk.fit": fit(),
        "walk.igc": as_bytes(igc()),
        "walk.json": as_bytes(geojson(coordTimes=list(map(iso, WALK[:, 3])))),
        "walk.fit.gz": gzipped(fit()),
        "walk.zip": zipped({"trip/": "", "trip/1.gpx": gpx(), "__MACOSX/trip/._1.gpx": "x"}),
    }
