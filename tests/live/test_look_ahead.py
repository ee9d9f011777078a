from terrain_demo.camera.choice import path_for
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.pilot import Pilot
from terrain_demo.live.frames import LiveFrames
from terrain_demo.lod.streaming import Streamer
from tests.support import lands
from tests.support.camera import BARE


def test_a_path_that_is_held_loads_what_lies_ahead_and_a_camera_at_rest_does_not(camera, monkeypatch):
    shot, aheads = camera(lands.hills(), **BARE), []
    engine, draw_live = shot.engine, shot.engine.draw_live
    monkeypatch.setattr(engine, "draw_live", lambda *given: aheads.append(given[6]) or draw_live(*given))
    pilot = Pilot(engine.world, path_for(engine.world))
    frames = LiveFrames(engine, pilot, shot.settings)

    frames.move(0.5, Controls())
    frames.draw((64, 36), engine.finish_off_screen)
    assert pilot.seconds == 0 and aheads[-1].pose == pilot.pose_after(1) != pilot.pose

    pilot.take_over()
    frames.draw((64, 36), engine.finish_off_screen)
    assert aheads[-1].pose == pilot.pose


def test_a_still_camera_is_not_at_rest_while_the_sun_runs(camera):
    shot, rests = camera(lands.hills(), **BARE), []
    pilot = Pilot(shot.engine.world, path_for(shot.engine.world))
    pilot.take_over()
    frames = LiveFrames(shot.engine, pilot, shot.settings)
    for speed in (0, 240, 1):
        shot.settings.time_speed = speed
        for _ in range(2):
            frames.move(0.1, Controls())
            frames.draw((64, 36), shot.engine.finish_off_screen)
        rests.append(frames._is_resting)
    assert rests == [True, False, True]


def test_frames_bake_more_pages_while_the_path_is_held(camera, monkeypatch):
    shot, allowed = camera(lands.hills(), **BARE), []
    engine, stream = shot.engine, Streamer.stream
    pilot = Pilot(engine.world, path_for(engine.world))
    frames = LiveFrames(engine, pilot, shot.settings)
    shot.draw(pilot.pose)
    monkeypatch.setattr(Streamer, "stream", lambda *given: allowed.append(given[-1]) or stream(*given))

    frames.draw(shot.settings.size, engine.finish_off_screen)
    pilot.take_over()
    frames.draw(shot.settings.size, engine.finish_off_screen)
    assert allowed == [6, 3]
