// A scorch mark and a pool of light, both fading from the centre of a ball.
#include "frame.glsl"

uniform float soot;
uniform vec3 light;

in vec3 in_ball, position;
flat in float is_ground;
out vec4 pixel;  // light, and in alpha how much is blackened

void main() {
    float distance = length(in_ball) + 1e-6, inside = max(1.0 - distance, 0.0);
    vec3 away = in_ball / distance;
    // Streaks that run outwards, and blotches.
    float ragged = dot(sin(away * 9.0 + 2.0 * sin(away.yzx * 13.0)), vec3(0.07))
        + dot(sin(in_ball * 17.0 + 2.5 * sin(in_ball.zxy * 11.0)), vec3(0.03));
    float black = smoothstep(0.0, 0.85, inside * (1.0 + 1.8 * ragged)) / (1.0 + length(position) / 2500.0);

    vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
    // The ground is lit evenly, or its facets would show.
    float facing = max(smoothstep(-0.15, 0.45, -dot(normal, away)), is_ground);
    pixel = vec4(light * facing * 1.7 * inside * inside, soot * black);
}
