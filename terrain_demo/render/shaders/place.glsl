// From x and y in 1/1024 m, which may wrap round, to a position relative to the eye.
vec3 from_eye(uvec2 place, float height) {
    return vec3(vec2(ivec2(place - eye_place)) / 1024.0, height - eye_height);
}
