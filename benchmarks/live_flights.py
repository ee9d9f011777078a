"""`bench --live` in a window with a cold tile cache: the six paths, a walk, and any lands that are named.

xvfb-run -s "-screen 0 1280x720x24" python -m benchmarks.live_flights [--null-driver] [LAND ...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.on_foot import write_walk

ON_FOOT = "On foot"
PATHS = ("Default", "Mountains", "Canyon", "Farm_Loop", "Castle", "Dawn_to_Night")
HEADING = "| Flight | fps | CPU: median, 99%, worst | Frame: 99% | Sharp | First after | Scale | Resident |"
ROW = (
    "| {fps:.1f} | {cpu_ms_median:.1f}, {cpu_ms_p99:.1f}, {cpu_ms_max:.1f} ms | {frame_ms_p99:.0f} ms "
    "| {full_detail_share:.1%} | {seconds_to_full_detail:.1f} s | {render_scale_mean:.2f} "
    "| {peak_rss_mb:.0f} MB |"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lands", nargs="*", type=Path)
    parser.add_argument("--null-driver", action="store_true", help="draw nothing, at 60 frames a second")
    parser.add_argument("--seconds", default="20", help="of each flight")
    parser.add_argument("--only", default="", help="run only the flights whose names hold this text")
    arguments = parser.parse_args()
    flights = {name: ["--path", name] for name in PATHS} | {ON_FOOT: ["--path"]}
    flights |= {land.name: [land] for land in arguments.lands}
    driver = {"GALLIUM_NOOP": "1"} if arguments.null_driver else {}
    print(HEADING + "\n" + "|---" * 8 + "|")
    for name, words in flights.items():
        if arguments.only.lower() not in name.lower():
            continue
        with tempfile.TemporaryDirectory() as folder:
            if name == ON_FOOT:
                write_walk(walk := Path(folder, "On_Foot.pth"))
                words.append(str(walk))
            command = [
                sys.executable,
                "-m",
                "terrain_demo",
                "bench",
                "--live",
                "--seconds",
                arguments.seconds,
            ]
            command += [*words, "--json", file := Path(folder, "live.json")]
            command += ["--set", "MAX_FPS=60"] if driver else []
            subprocess.run(
                command, env=os.environ | driver | {"XDG_CACHE_HOME": folder}, capture_output=True, check=True
            )
            print(f"| {name} " + ROW.format(**json.loads(file.read_text())), flush=True)


if __name__ == "__main__":
    main()
