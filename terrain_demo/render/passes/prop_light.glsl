// The light that falls on a prop. Needs frame.glsl and light.glsl.

const float PROP_OPEN_SKY = 1.15;

// A building stands clear of the ground, and its walls see far more sunlit land than a slope does.
vec3 light_from_land(vec3 normal, float sunny) {
    float seen = 1.0 - 0.6 * abs(normal.z) + 0.6 * dot(normal.xy, vec2(-sun.y, sun.x));
    seen *= smoothstep(0.0, 0.3, sun.z) * (1.0 - sunny * max(dot(normal, sun), 0.0));
    return sunlight * vec3(0.08, 0.092, 0.105) * seen;
}
