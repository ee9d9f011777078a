"""The cache's policy, on a fake clock."""

import random
from concurrent.futures import Future

import pytest

from terrain_demo.assets.textures.cache import TextureCache
from terrain_demo.assets.textures.listing import listing
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.base.errors import UserError
from terrain_demo.settings import Settings

pytestmark = pytest.mark.quick

MB = 2**20


class Blank(Texture):
    def __init__(self, name, side=1024):
        super().__init__(name, "colour", None)
        self.size = side, side

    def load(self, level):
        return [level]


class Rig:
    """The store, the decoders and the clock. What is asked for in one frame is decoded by the next."""

    def __init__(self, count, seconds_a_mb=0.0, **changes):
        self.textures = [Blank(f"t{index}") for index in range(count)]
        self.settings, self.now, self.seconds_a_mb = Settings(**changes), 0.0, seconds_a_mb
        self.held, self.uploads, self.jobs, self.is_decoding = {}, [], [], True
        self.cache = TextureCache(self.textures, self, self.settings, self, lambda: self.now)

    def upload(self, texture, level, chain):
        assert chain == [level]
        self.held[texture, level == 5] = texture.bytes_at[level]
        self.uploads.append((texture.name, level))
        self.now += self.seconds_a_mb * texture.bytes_at[level] / MB
        assert sum(self.held.values()) <= self.settings.texture_budget_mb * MB

    def release(self, texture):
        del self.held[texture, False]

    def map(self, load, textures):
        return map(load, textures)

    def submit(self, load, level):
        self.jobs.append((Future(), load(level)))
        return self.jobs[-1][0]

    def frames(self, pixels, count=1, seconds=0.02):
        """Returns the uploads of each."""
        done = []
        for _ in range(count):
            while self.jobs and self.is_decoding:
                job, chain = self.jobs.pop()
                if not job.cancelled():
                    job.set_result(chain)
            self.now += seconds
            self.uploads, started = [], self.now
            assert self.cache.update({self.textures[n]: each for n, each in pixels.items()}) == len(
                self.uploads
            )
            assert self.cache.bytes == sum(self.held.values()) <= self.settings.texture_budget_mb * MB
            assert self.now - started <= 0.004 or len(self.uploads) == 1
            done.append(self.uploads)
        return done

    def levels(self):
        return [self.cache.entries[each].level for each in self.textures]


def test_at_start_only_lod5_is_loaded():
    assert Rig(3).uploads == [("t0", 5), ("t1", 5), ("t2", 5)]


@pytest.mark.parametrize(("finest", "levels"), [(1, [1, 1, 2, 3, 4, 5, 5]), (3, [3, 3, 3, 3, 4, 5, 5])])
def test_each_rises_to_what_its_size_calls_for_in_one_step(finest, levels):
    rig = Rig(7, texture_lod=finest)
    uploads = rig.frames(dict(enumerate([9000, 513, 512, 200, 65, 64])), 20)
    assert rig.levels() == levels
    assert sum(map(len, uploads)) == 5


def test_a_frame_never_waits_for_a_decoder():
    rig = Rig(1)
    rig.is_decoding = False
    assert rig.frames({0: 1000}, 5) == [[]] * 5
    assert len(rig.jobs) == 1


def test_the_most_needed_go_first_and_no_more_than_the_ceiling():
    rig = Rig(5, texture_loads_per_frame=2)
    uploads = rig.frames(dict(enumerate([70, 110, 90, 120, 80])), 5)
    assert [[name for name, _ in frame] for frame in uploads] == [[], ["t3", "t1"], ["t2", "t4"], ["t0"], []]


def test_large_uploads_go_one_a_frame_and_small_ones_together():
    rig = Rig(8, seconds_a_mb=0.001, texture_loads_per_frame=100)
    assert max(map(len, rig.frames(dict.fromkeys(range(4), 1000), 8))) == 1
    assert max(map(len, rig.frames(dict.fromkeys(range(4, 8), 100), 3))) == 4


def test_an_unused_texture_drops_after_the_timeout_and_a_far_one_part_way():
    rig = Rig(3, texture_timeout=5)
    least = rig.cache.bytes
    rig.frames({0: 1000, 1: 1000, 2: 1000}, 5)
    rig.frames({1: 200, 2: 1000}, 49, 0.1)
    assert rig.levels() == [1, 1, 1]
    rig.frames({1: 200, 2: 1000}, 5, 0.1)
    assert rig.levels() == [5, 3, 1]
    assert "LOD5   64x64" in listing(rig.cache)[1] and "5.4 s  t0" in listing(rig.cache)[1]
    rig.frames({}, 60, 0.1)
    assert rig.cache.bytes == least


def test_the_unseen_give_way_to_the_seen_oldest_first():
    rig = Rig(3, texture_budget_mb=12, texture_timeout=1000)
    for index in range(3):
        rig.frames({index: 1000}, 5, 1.0)
    assert rig.levels() == [5, 1, 1]


def test_a_tight_budget_is_shared_and_does_not_thrash():
    rig, luck = Rig(6, texture_budget_mb=10), random.Random(1)

    def flickering():
        return {index: 1000 * luck.uniform(0.8, 1.25) for index in range(6) if luck.random() < 0.7}

    for _ in range(40):
        rig.frames(flickering())
    assert max(rig.levels()) <= 3
    assert not any(rig.frames(flickering())[0] for _ in range(2000))


def test_lowering_a_limit_takes_effect():
    rig, near = Rig(4), dict.fromkeys(range(4), 1000)
    rig.frames(near, 9)
    rig.settings.texture_budget_mb = 6
    rig.frames(near, 9)
    assert rig.levels() == [2] * 4
    rig.settings.texture_lod = 4
    rig.frames(near, 9)
    assert rig.levels() == [4] * 4


def test_a_budget_too_small_for_lod5_is_refused():
    with pytest.raises(UserError, match="TEXTURE_BUDGET_MB must be 3 or more"):
        Rig(100, texture_budget_mb=1)


@pytest.mark.parametrize("seed", range(6))
def test_any_flight_keeps_the_limits_and_comes_to_rest(seed):
    luck = random.Random(seed)
    rig = Rig(20, 0.0008, texture_budget_mb=luck.uniform(1, 40), texture_loads_per_frame=luck.randint(1, 3))
    for _ in range(150):
        view = {index: 2 ** luck.uniform(4, 12) for index in luck.sample(range(20), luck.randint(0, 12))}
        rig.is_decoding = luck.random() < 0.8
        uploads = rig.frames(view, luck.randint(1, 4), luck.choice([0.01, 0.5]))
        assert max(map(len, uploads)) <= rig.settings.texture_loads_per_frame
    rig.is_decoding = True
    assert not any(rig.frames(view, 300, 0.1)[-100:])
    assert not rig.cache.is_rising(rig.textures)
