// One flat layer of clouds, shared by the sky, reflections in water and the sun's probe.
uniform sampler2D clouds;

const float CLEAR_SKY = 0.66;  // the texture's value at a cloud's edge

// The texture coordinates seen in a direction. The layer curves down to the horizon, as a real one does.
vec2 cloud_place(vec3 direction) {
    vec2 overhead = direction.xy * CLOUD_HEIGHT / (max(direction.z, 0.0) + 0.11);
    return (eye_in_clouds + overhead) / CLOUD_PERIOD + seconds * vec2(0.0, 0.0005);
}

// How much of the sky a cloud hides, from 0 to 1. `density` is the texture's value less CLEAR_SKY.
float cloud_cover(vec3 direction, float density) {
    return smoothstep(0.0, 0.16, density) * smoothstep(0.015, 0.2, direction.z);
}
