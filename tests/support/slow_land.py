"""Runs the program with only its fourth frame and later ones complete. Prints the camera's x in each."""

import sys

from terrain_demo.cli import main
from terrain_demo.engine import Engine

draw, places = Engine.draw, []


def noting_draw(engine, pose, *rest):
    report = draw(engine, pose, *rest)
    places.append(pose.position[0])
    report.settled = len(places) >= 4
    return report


Engine.draw = noting_draw
status = main(sys.argv[1:])
print(*places)
raise SystemExit(status)
