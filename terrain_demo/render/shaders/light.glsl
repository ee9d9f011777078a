// Linear light on a surface, and the curve that takes it to the display.

// The light from the sun, the sky and the land. `sunny` and `open_sky` are the parts of each that are not hidden.
vec3 light_on(vec3 normal, float sunny, float open_sky) {
    vec3 bounce = sunlight * vec3(0.075, 0.07, 0.045) * max(sun.z + 0.25, 0.0);
    // The sky is brighter on one side, which gives slopes in shadow their shape.
    vec3 sky = skylight * (1.25 + 0.6 * dot(normal.xy, vec2(sun.x - sun.y, sun.y + sun.x)));
    return sunlight * sunny * max(dot(normal, sun), 0.0)
        + open_sky * mix(bounce * 2.5, sky, 0.5 + 0.5 * normal.z);
}

// A cheap approximation of sRGB decoding.
vec3 to_linear(vec3 displayed) {
    return displayed * displayed * (0.7 + 0.3 * displayed);
}

// Tone mapping and gamma. The soft shoulder keeps detail in sunlit snow.
// Multisampling extrapolates beyond a triangle's edge, so the light can be negative.
vec3 to_display(vec3 light) {
    return pow(1.0 - exp(-1.25 * max(light, 0.0)), vec3(1.0 / 2.2));
}
