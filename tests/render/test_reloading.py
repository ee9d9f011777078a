import gc
import weakref


def test_a_reload_frees_the_old_scene_with_no_help_from_the_collector(camera, world_of):
    text = "seed: 1\nprops: [{model: farm, at: [0, 60]}]"
    gc.disable()
    try:
        shot = camera(
            world_of(text), screen_width=32, screen_heigth=18, quality="low", view_distance=200, labels=True
        )
        shot.draw((0, 0, 300, 0, -60))
        loaded = shot.engine.loaded
        scene = loaded.scene
        parts = (
            *loaded,
            scene.world,
            scene.world.land,
            scene.world.solids,
            scene.tree,
            *scene.world.props[0].parts,
        )
        old = [*map(weakref.ref, (*parts, scene.materials[0].layers.colours))]
        del loaded, scene, parts
        shot.engine.change_world(world_of(text))
        shot.draw((0, 0, 300, 0, -60))
        assert [each() for each in old if each()] == []
    finally:
        gc.enable()
