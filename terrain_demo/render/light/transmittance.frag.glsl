// The table of how much sunlight reaches each height, for each elevation of the sun.
#include "atmosphere.glsl"

in vec2 uv;
out vec4 pixel;

const int STEPS = 40;

void main() {
    float height = uv.y * uv.y * TOP, rise = min(1.2 * uv.x * uv.x - dip_at(height), 1.0);
    float whole = path_length(height, rise, false);
    vec3 depth = vec3(0.0);
    for (int at = 0; at < STEPS; at++) {
        float part = (float(at) + 0.5) / float(STEPS);
        depth += medium_at(height_along(height, rise, whole * part * part)).extinction * 2.0 * part;
    }
    pixel = vec4(exp(-depth * whole / float(STEPS)), 1.0);
}
