// Convert x and y in fixed point, which may wrap round, and a height to metres from the eye.
vec3 from_eye(uvec2 place, float height) {
    return vec3(vec2(ivec2(place - eye_place)) / FIXED_POINT_STEPS, height - eye_height);
}
