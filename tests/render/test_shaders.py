"""Shaders keep to GLSL 3.30, as Khronos's reference compiler reads it. Mesa forgives more than other drivers.

The switches have some 100,000 combinations. These scenes have every pair of settings' values, and between
them must reach every line of every shader.
"""

import itertools
import re
import subprocess
from contextlib import closing

import moderngl
import numpy as np
import pytest
from PIL import Image

from terrain_demo.base.folders import SHIPPED
from terrain_demo.base.geometry import Pose
from terrain_demo.engine import Engine
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support.gltf import Gltf

pytestmark = pytest.mark.quick

FILES = sorted((SHIPPED / "terrain_demo").rglob("*.glsl"))
STAND_IN = (
    "#version 330 core\nvoid main() { gl_Position = vec4(0.0); }",
    "#version 330 core\nvoid main() {}",
)
PROPS = """props:
  - {model: farm, at: [60, 90], lights: [{at: [0, 0, 9], night: true}]}
  - {model: squares.gltf, at: [80, 60]}
"""
LANDS = {
    "endless": "seed: 1\nland: {height: 50, hills: 0, mountains: 0, sea_level: 0}\n"
    "markers: [{kind: forest, at: [0, 0], radius: 400}]\n",
    "map": "map: {file: flat.npy, cell_size: 20, sea_level: 0}\n",
    "coloured": "map: {file: flat.npy, cell_size: 20, sea_level: 0}\n",
    "draped": "map: {file: flat.npy, cell_size: 20, sea_level: 0}\n",
}
DRAPES = {"coloured": "height", "draped": "drape.png"}
SWITCH = True, False
CHOICES = {
    "biome": ("temperate", "alpine", "desert", "tropical", "arctic", "barren"),
    "land": tuple(LANDS),
    "quality": ("low", "medium", "high"),
    "debug_view": ("none", "lod", "error"),
    "contours": (0.0, 10.0),
    "has_props": SWITCH,
    "is_software": SWITCH,
    **dict.fromkeys(("draw_props", "v_shading", "texture_0", "shadows", "fog", "draw_sky"), SWITCH),
    "wireframe": (False, True),
}
USUAL = {name: values[0] for name, values in CHOICES.items()} | {"has_props": True}


def scenes():
    """Yield each biome, land and quality as it usually is, and then enough others to have every pair."""
    unseen = {
        pair
        for names in itertools.combinations(CHOICES, 2)
        for pair in itertools.product(*([(name, value) for value in CHOICES[name]] for name in names))
    }
    usual = [{"biome": each, "land": "map", "quality": "medium"} for each in CHOICES["biome"]]
    usual += [{"land": land, "quality": each} for land in LANDS for each in ("low", "high")]
    usual += [{"quality": "high", "is_software": False, "contours": 10.0, "land": "coloured"}]
    luck = np.random.default_rng(0)

    def pairs(scene):
        return unseen.intersection(itertools.combinations(scene.items(), 2))

    def any_scene():
        return {name: values[luck.integers(len(values))] for name, values in CHOICES.items()}

    while unseen:
        scene = (
            USUAL | usual.pop()
            if usual
            else max((any_scene() for _ in range(60)), key=lambda s: len(pairs(s)))
        )
        unseen -= pairs(scene)
        yield scene


def write_files(folder):
    """Write a map, a drape, and a model whose materials have all that one can have."""
    np.save(folder / "flat.npy", np.full((9, 9), 50.0))
    Image.new("RGB", (4, 4)).save(folder / "drape.png")
    model = Gltf()
    texture = model.texture([[[9, 9, 9, 9]]])
    maps = dict.fromkeys(("normalTexture", "occlusionTexture", "emissiveTexture"), texture)
    glossiness = {"KHR_materials_pbrSpecularGlossiness": {"specularGlossinessTexture": texture}}
    for fields in (
        {"pbr": {"metallicFactor": 0}},
        {"extensions": glossiness, "alphaMode": "MASK"},
        {"extensions": {"KHR_materials_unlit": {}}},
        {
            "texture": texture,
            "pbr": {"metallicRoughnessTexture": texture},
            "emissiveFactor": [1, 1, 1],
            "alphaMode": "BLEND",
            "doubleSided": True,
            **maps,
        },
    ):
        model.root(model.mesh(model.material(**fields)))
    model.save(folder / "squares.gltf")


@pytest.fixture(scope="module")
def programs(context, tmp_path_factory):
    """Each pair of shaders that the scenes ask for. The driver is given an empty program in their place."""
    write_files(folder := tmp_path_factory.mktemp("shaders"))
    asked, compile_program = set(), moderngl.Context.program

    def program(context, *sources):
        asked.add(sources)
        return compile_program(context, *STAND_IN)

    def build(land, has_props, is_software, **changes):
        (folder / "world.yaml").write_text(LANDS[land] + PROPS * has_props)
        drape = {"drape": DRAPES[land]} if land in DRAPES else {}
        settings = Settings(view_distance=100.0, **drape, **changes)
        patch.setitem(context.info, "GL_RENDERER", "llvmpipe" if is_software else "a graphics card")
        return closing(Engine(context, open_world(folder / "world.yaml", settings), settings))

    with pytest.MonkeyPatch.context() as patch, context:
        patch.chdir(folder)
        patch.setattr(moderngl.Context, "program", program)
        for scene in scenes():
            with build(**scene):  # an engine compiles all that its frames can need, by day and by night
                pass
        for land in ("endless", "map"):
            with build(**USUAL | {"land": land}) as engine:
                engine.depth(engine.draw_settled(Pose((70, 30, 52)), (32, 18)))
    return asked


def complaints(folder, shaders, *options):
    """Return glslang's errors and warnings for some pairs of "vert" or "frag" and a source."""
    files = [folder / f"{number}.{stage}" for number, (stage, _) in enumerate(shaders)]
    for file, (_, source) in zip(files, shaders, strict=True):
        file.write_text(source, encoding="utf-8")
    done = subprocess.run(["glslangValidator", *options, *files], capture_output=True, text=True)
    said = re.findall(r"^(?:(/.*)\n)?((?:ERROR|WARNING): .*)", done.stdout, re.MULTILINE)
    assert said or not done.returncode, done.stderr
    return "\n".join(f"{file} {text}" for file, text in said[:10])


def stages(program):
    return list(zip(("vert", "frag"), program, strict=True))


def test_every_shader_compiles(programs, tmp_path):
    said = complaints(tmp_path, sorted({shader for each in programs for shader in stages(each)}))
    assert not said, said


def test_every_fragment_shader_gets_the_inputs_that_it_declares(programs, tmp_path):
    def interface(program):
        return tuple(re.findall(r"^(?:\w+ )?(?:in|out|VARYING) .*", "".join(program), re.MULTILINE))

    for program in {interface(each): each for each in sorted(programs)}.values():
        assert not (said := complaints(tmp_path, stages(program), "-l")), said


def test_every_line_of_every_file_is_among_them(programs):
    reached = {line for source in set(itertools.chain(*programs)) for line in source.splitlines()}
    missed = [
        f"{file.name}:{number}: {code}"
        for file in FILES
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
        if (code := line.partition("//")[0].rstrip()) and code not in reached and code.lstrip()[0] != "#"
    ]
    assert FILES and not missed, "Remove these, or add a scene that needs them:\n" + "\n".join(missed)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("void main() { int whole = 0.5; }", "cannot convert"),
        ("void main() { bitCount(1); }", "bitCount"),  # which came with GLSL 4.00
        ("void main() { float half = 0.5; }", "Reserved word"),
    ],
)
def test_a_bad_shader_is_caught(tmp_path, code, cause):
    assert cause in complaints(tmp_path, [*stages(STAND_IN), ("frag", f"#version 330 core\n{code}")])


def test_smoothsteps_edges_are_the_right_way_round():
    """Otherwise its result is undefined, which no compiler notices."""
    source = "".join(file.read_text(encoding="utf-8") for file in FILES)
    edges = re.findall(r"smoothstep\((-?[\d.]+), (-?[\d.]+),", source)
    assert edges and [pair for pair in edges if float(pair[0]) >= float(pair[1])] == []
