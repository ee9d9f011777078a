"""Write paths/ again, as after a change to the built-in world: python -m art.flights"""

from art.flights.pilot import fly
from art.flights.routes import ROUTES
from terrain_demo.settings import Settings
from terrain_demo.world.flight_files import SHIPPED_PATHS
from terrain_demo.world.world import open_world

land = open_world(None, Settings()).land
for name, (purpose, route) in ROUTES.items():
    (SHIPPED_PATHS / f"{name}.pth").write_text(f"# {purpose}\n{fly(route, land)}", newline="\n")
    print(name)
