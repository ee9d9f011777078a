// Paints one surface page: lit colour, and in alpha how rocky the ground is.
#include "frame.glsl"
#include "light.glsl"

uniform sampler2D relief;  // slope east, slope north, height
uniform sampler2D variation;
uniform sampler2DArray layer_colours, layer_normals;
uniform float layer_scales[8];
uniform vec2 page_corner, page_extent;
uniform float tree_line, snow_line;

in vec2 uv;
out vec4 pixel;

const int GRASS = 0, HEATH = 1, FOREST = 2, ROCK = 3, SCREE = 4, SNOW = 5, SAND = 6, SOIL = 7;

struct Surface {
    vec3 albedo;
    vec2 tilt;
    float rock;
};

vec2 place, drift;

// Lay a layer over the surface.
void lay(inout Surface surface, int layer, float amount, vec3 tint, float rock) {
    vec3 at = vec3((place + drift) * layer_scales[layer], layer);
    vec3 albedo = to_linear(texture(layer_colours, at).rgb) * tint;
    vec2 tilt = texture(layer_normals, at).xy * 2.0 - 1.0;
    surface.albedo = mix(surface.albedo, albedo, amount);
    surface.tilt = mix(surface.tilt, tilt, amount);
    surface.rock = mix(surface.rock, rock, amount);
}

Surface cover(float slope, float height) {
    vec3 broad = texture(variation, place / 16384.0).rgb * 2.0 - 1.0;
    vec3 near = texture(variation, place.yx / 2048.0).rgb * 2.0 - 1.0;
    vec3 fine = texture(variation, place / 256.0).rgb * 2.0 - 1.0;
    drift = vec2(near.b * 9.0 + fine.b, broad.b * 70.0 - fine.b);
    float ragged = broad.r * 0.6 + near.r * 0.6 + fine.r * 0.3;
    float steep = slope + 0.14 * near.g + 0.16 * fine.g;
    float above_trees = height - tree_line + 220.0 * ragged;

    Surface surface = Surface(vec3(0.0), vec2(0.0), 0.0);
    vec3 dryness = exp(vec3(0.75, 0.35, 0.3) * (broad.g + near.g * 0.8 + fine.r * 0.35));
    lay(surface, GRASS, 1.0, dryness * vec3(1.1, 0.95, 1.0), 0.0);
    lay(surface, HEATH, smoothstep(-120.0, 120.0, above_trees), dryness * 0.85, 0.3);
    float wooded = smoothstep(0.0, 0.07, ragged * 0.5 + 1.7 * min(slope, 0.25) - 0.06);
    lay(surface, FOREST, wooded * smoothstep(30.0, -30.0, above_trees), dryness * 1.35, 0.3);
    lay(surface, SAND, smoothstep(2.0, 0.5, abs(height)), vec3(1.0), 0.3);
    lay(surface, SOIL, 0.6 * smoothstep(0.65, 0.8, steep), vec3(1.0), 0.6);
    lay(surface, SCREE, smoothstep(0.5, 0.66, steep) * smoothstep(-60.0, 140.0, above_trees), vec3(0.9), 0.8);
    lay(surface, ROCK, smoothstep(0.72, 0.92, steep + 0.12 * smoothstep(0.0, 400.0, above_trees)),
        vec3(exp(0.6 * near.r)), 1.0);
    float snowy = (height - snow_line + 200.0 * ragged) / 350.0;
    lay(surface, SNOW, smoothstep(0.0, 0.12, min(snowy, 0.75) - max(steep - 0.35, 0.0)), vec3(1.0), 0.0);
    return surface;
}

void main() {
    vec3 ground = texture(relief, uv).rgb;
    place = page_corner + uv * page_extent;
#ifdef TEXTURED
    Surface surface = cover(length(ground.xy), ground.z);
#else
    Surface surface = Surface(vec3(0.3), vec2(0.0), 0.0);
#endif
#ifdef LIT
    vec3 normal = normalize(normalize(vec3(-ground.xy, 1.0)) + vec3(0.7 * surface.tilt, 0.0));
    vec3 light = light_on(normal, 1.0, 1.0);
#else
    vec3 light = vec3(1.2);
#endif
    pixel = vec4(to_display(surface.albedo * light), surface.rock);
}
