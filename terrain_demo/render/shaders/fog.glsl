// The sky's colour, and the fog that fades things into it. Colours here are display values, not linear light.

// The clear sky's colour in a direction, which must be a unit vector.
vec3 sky_colour(vec3 direction) {
    // From high up the land ends well below eye level. The horizon dips to meet it, or a blank band would show.
    float dip = clamp(eye_height / far - 0.05, 0.0, 0.2);
    float low = 1.0 / (1.0 + 4.5 * max(direction.z + dip, 0.0));
    float sunward = 0.5 + 0.5 * dot(direction, sun);
    sunward *= sunward;
    sunward *= sunward;
    return mix(zenith, horizon, low * (1.25 * low - 0.25) + 0.22 * (1.0 - low) * low * 4.0)
        + glow.rgb * sunward * (0.55 * low + 0.6 * sunward * sunward);
}

// The optical depth from the eye to a point, through fog that thins exponentially with height.
float optical_depth(vec3 position) {
    float at_eye = max(eye_height, 0.0) * fog_falloff;
    float at_point = max(eye_height + position.z, 0.0) * fog_falloff;
    float rise = abs(at_point - at_eye) + 0.001;
    return length(position) * fog_density * exp(-min(at_eye, at_point)) * (1.0 - exp(-rise)) / rise;
}

// A surface's colour as seen through fog of optical depth `fog`, which may be interpolated between vertices.
// The fog's colour may not: it would differ from the sky's, and far tiles would show their outlines.
vec3 fogged(vec3 colour, vec3 position, float fog) {
#ifdef FOG
    float distance = length(position);
#ifdef SKY
    vec3 behind = sky_colour(position / distance);
#else
    vec3 behind = horizon;
#endif
    // Blue scatters most, so far hills turn blue before they turn pale.
    vec3 clear = 1.0 / (1.0 + fog * vec3(0.72, 1.0, 1.55) * (1.0 + 0.5 * fog));
#ifdef BOUNDED
    // Mist hides a map's edge. It draws back as the eye comes near.
    float mist = min(edge_mist, 0.15 * distance) + 1e-6;
    vec2 inside = min(position.xy - map_start * cell, map_end * cell - position.xy);
    clear *= smoothstep(0.0, mist, inside.x) * smoothstep(0.0, mist, inside.y);
#endif
    return mix(behind, colour, clear * (1.0 - smoothstep(0.7 * far, far, distance)));
#else
    return colour;
#endif
}
