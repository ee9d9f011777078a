"""Planning a route's film again while it plays, when the window's shape or a setting no longer suits it."""

from concurrent.futures import Future

from terrain_demo.base.background import in_background
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.pilot import Pilot
from terrain_demo.camera.route.brief import Brief
from terrain_demo.camera.route.planner import plan_route


class Reframing:
    """Swaps the pilot's flight for one that is planned on a thread. The time on it goes on."""

    def __init__(self, pilot: Pilot) -> None:
        self._pilot = pilot
        self._job: tuple[Future[Flight], Flight] | None = None  # and the flight that it is to replace
        self._path, self._ground = pilot.flight.path, self._ground_now()

    def follow(self, brief: Brief, waits: bool) -> None:
        """Call before each frame. With `waits`, the flight is up to date when it returns."""
        pilot = self._pilot
        if self._job and (waits or self._job[0].done()):
            (job, old), self._job = self._job, None
            if pilot.flight is old:
                pilot.change_flight(job.result())
        world, path = pilot.world, pilot.flight.path
        if path is not self._path:
            self._path, self._ground = path, self._ground_now()
        if self._job or not (path.brief and (track := world.track) and track.file == path.track):
            return
        if path.brief != brief or self._ground != self._ground_now():
            job = in_background(lambda: Flight(plan_route(track, world, brief), world.land))
            self._job = job, pilot.flight
            if waits:
                self.follow(brief, waits)

    def _ground_now(self) -> tuple[float, object]:
        """A download that only sharpens the land leaves the flight as it is."""
        world = self._pilot.world
        return world.height_scale, world.track and round(world.track.route.totals.distance)
