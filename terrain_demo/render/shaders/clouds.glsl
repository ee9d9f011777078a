uniform sampler2D clouds;

const float CLEAR_SKY = 0.66;       // where the texture is darker than this

// The layer curves down to the horizon, as real ones do.
vec2 cloud_place(vec3 direction) {
    vec2 overhead = direction.xy * CLOUD_HEIGHT / (max(direction.z, 0.0) + 0.11);
    return (eye_in_clouds + overhead) / CLOUD_PERIOD + seconds * vec2(0.0, 0.0005);
}

float cloud_cover(vec3 direction, float density) {
    return smoothstep(0.0, 0.16, density) * smoothstep(0.015, 0.2, direction.z);
}
