// From x and y in fixed point, which may wrap round, to a position relative to the eye.
vec3 from_eye(uvec2 place, float height) {
    return vec3(vec2(ivec2(place - eye_place)) / FIXED_POINT_STEPS, height - eye_height);
}
