import numpy as np
import pytest
from PIL import Image

from terrain_demo.render.gl import raw
from terrain_demo.render.gl.target import Format, Target
from terrain_demo.render.passes.upscale import UpscalePass

pytestmark = pytest.mark.quick

SIZE = (96, 48)


@pytest.fixture(params=["bilinear", "bicubic"])
def scaled(request, device):
    """Scales a grey picture to SIZE, from a texture that has `spare` white texels above and to its right."""
    upscale = UpscalePass(device)
    upscale.is_bicubic = request.param == "bicubic"

    def scale(picture, spare=0):
        stored = np.pad(picture.astype(np.uint8), ((spare, 0), (0, spare)), constant_values=255)
        source, output = (
            Target(device, Format(size, raw.RGBA8, raw.DEPTH24)) for size in (stored.shape[::-1], SIZE)
        )
        source.colour.write(stored[::-1].repeat(4).tobytes())
        output.framebuffer.use()
        upscale.draw(source.colour, picture.shape[::-1], SIZE)
        return output.read(3, "f1")[..., 1].astype(int)

    return scale


def shape_at(scale):
    return round(SIZE[1] * scale), round(SIZE[0] * scale)


def noise(scale):
    return np.random.default_rng(1).integers(0, 256, shape_at(scale))


def waves(scale, cycles):
    rows, columns = ((np.arange(count) + 0.5) / count for count in shape_at(scale))
    return 128 + 50 * np.cos(2 * np.pi * cycles * columns) + 50 * np.cos(np.pi * cycles * rows)[:, None]


def test_equal_sizes_copy_every_pixel(scaled):
    assert (scaled(noise(1)) == noise(1)).all()


@pytest.mark.parametrize("scale", [0.25, 0.5, 0.71, 1.3, 2])
def test_the_picture_stays_in_place(scaled, scale):
    assert np.abs(scaled(waves(scale, 1).round()) - waves(1, 1)).max() < 4


@pytest.mark.parametrize("scale", [0.25, 0.71, 1.3, 2])
def test_nothing_comes_from_beyond_the_source_or_its_far_edge(scaled, scale):
    picture = np.full(shape_at(scale), 40)
    assert (scaled(picture, spare=5) == 40).all()
    picture[0, :] = picture[:, -1] = 255
    assert (scaled(picture)[SIZE[1] // 2 :, : SIZE[0] // 2] == 40).all()


def test_twice_the_size_gives_the_mean_of_four_pixels(scaled):
    means = noise(2).reshape(SIZE[1], 2, SIZE[0], 2).mean(axis=(1, 3))
    assert np.abs(scaled(noise(2)) - means).max() <= 1.5


@pytest.mark.parametrize("scale", [1.5, 1.75])
def test_a_checkerboard_too_fine_for_the_output_turns_grey(scaled, scale):
    checkerboard = 255 * (np.indices(shape_at(scale)).sum(axis=0) % 2)
    assert np.abs(scaled(checkerboard) - 127.5)[1:-1, 1:-1].max() < 16


def test_fine_detail_keeps_more_contrast_than_with_bilinear_filtering(scaled):
    picture = waves(0.5, 12).round().astype(np.uint8)
    bilinear = np.array(Image.fromarray(picture).resize(SIZE, Image.Resampling.BILINEAR))
    assert scaled(picture).std() > 1.05 * bilinear.std()


def test_an_edge_gets_no_halo(scaled):
    picture = np.full(shape_at(0.5), 60)
    picture[:, 20:] = 200
    assert (scaled(picture).min(), scaled(picture).max()) == (60, 200)


@pytest.mark.parametrize("samples", [0, 4])
@pytest.mark.parametrize("colour", [raw.RGBA8, raw.RGB565])
def test_any_target_can_be_the_source(device, colour, samples):
    source = Target(device, Format((48, 24), colour, raw.DEPTH24, samples))
    output = Target(device, Format(SIZE, raw.RGBA8, raw.DEPTH24))
    source.framebuffer.clear(1, 0, 1)
    source.resolve()
    output.framebuffer.use()
    UpscalePass(device).draw(source.colour, (48, 24), SIZE)
    assert (output.read(3, "f1") == (255, 0, 255)).all()
