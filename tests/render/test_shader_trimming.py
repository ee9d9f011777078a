"""A trimmed shader has what the preprocessor would keep, and all that `main` needs of that."""

import itertools
import re
import subprocess

import pytest

from terrain_demo.render.shader_source import shader_source
from terrain_demo.render.shader_trimming import with_switches, without_comments, without_unused

pytestmark = pytest.mark.quick

NESTED = """#if defined(A) && !defined(B) || defined(C)
first; // #endif
#ifndef C
#define B
#else
second;
#endif
#elif defined(B)
third;
#elif !defined(A)
fourth;
#else
never;
#endif
#ifdef B
fifth;
#endif
"""
PARTS = """const int SIDE = 4;
const vec2 SPARE = vec2(1.0, 2.0);
uniform float wanted, other;
#define DOUBLE (2 * late)
uniform int late;
uniform sampler2D unread;
float ahead();
float spare(float x) {
    return x * SPARE.x;
}
float used(float x) { return ahead() * SIDE; }
float used(int x) { return other; }
float ahead() { return 1.0; }
void main() { used(DOUBLE); }
"""


@pytest.mark.parametrize(
    "switches", ["".join(each) for each in itertools.product(*zip("ABC", ["", "", ""], strict=True))]
)
def test_conditions_are_read_as_glslang_reads_them(tmp_path, switches):
    (file := tmp_path / "a.frag").write_text(NESTED)
    command = ["glslangValidator", "-E", *(f"-D{each}" for each in switches), file]
    assert (
        with_switches(without_comments(NESTED), switches).split()
        == subprocess.check_output(command, text=True).split()
    )


def test_only_what_main_never_comes_to_is_dropped():
    assert set(re.findall(r"\w+", PARTS)) - set(re.findall(r"\w+", without_unused(PARTS))) == {
        *("SPARE", "spare", "unread", "sampler2D", "vec2")
    }
    assert without_unused(PARTS).count("float used(") == without_unused(PARTS).count("float ahead(") == 2


def test_a_switch_that_a_shader_has_no_use_for_leaves_its_text_the_same():
    sky = shader_source("sky.frag.glsl", ("SKY",))
    assert shader_source("sky.frag.glsl", ("SKY", "LAMPS", "TEXTURED")) == sky
    assert shader_source("sky.frag.glsl", ("SKY", "NIGHT_OR_WEATHER")) != sky
