"""Runs the program with only its fourth frame and later ones complete. Prints the camera's x in each."""

import sys

from terrain_demo.cli import main
from terrain_demo.engine import Engine

draw, places = Engine.draw_live, []


def noting_draw(engine, pose, *rest, **named):
    report = draw(engine, pose, *rest, **named)
    places.append(pose.position[0])
    report.full_detail = len(places) >= 4
    return report


Engine.draw_live = noting_draw
status = main(sys.argv[1:])
print(*places)
raise SystemExit(status)
