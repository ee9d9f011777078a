// The relief of bark and stone, whose textures are brightest where they stand highest.
#include "tone.glsl"

// Tilt a normal by the slope of a texture's brightness, without tangents (Mikkelsen, "Bump Mapping
// Unparametrized Surfaces on the GPU", 2010). `found` is the texture at `at`, and `depth` is in metres.
vec3 bumped(vec3 normal, vec3 position, sampler2DArray layers, vec3 at, vec4 found, float depth) {
    vec2 across = dFdx(at.xy), down = dFdy(at.xy);
    float gap = max(max(length(across), length(down)), 1.5 / float(textureSize(layers, 0).x));
    vec2 rise = (vec2(texture(layers, at + vec3(gap, 0.0, 0.0)).g, texture(layers, at + vec3(0.0, gap, 0.0)).g)
        - found.g) * (depth / gap);
    vec3 first = cross(dFdy(position), normal), second = cross(normal, dFdx(position));
    float area = dot(dFdx(position), first);
    return normalize(abs(area) * normal - sign(area) * (dot(rise, across) * first + dot(rise, down) * second) + 1e-18);
}
