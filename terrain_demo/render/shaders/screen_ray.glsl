// For passes over the whole picture.
#include "frame.glsl"

// The ray through a place in the picture, from 0 to 1 each way. It is one metre deep.
vec3 ray_through(vec2 uv) {
    return view_forward + view_right * (2.0 * uv.x - 1.0) + view_up * (2.0 * uv.y - 1.0);
}

// The place in the picture of a point, or of a direction.
vec2 in_picture(vec3 position) {
    vec2 across = vec2(dot(position, view_right) / dot(view_right, view_right),
        dot(position, view_up) / dot(view_up, view_up));
    return 0.5 + 0.5 * across / max(dot(position, view_forward), 1e-3);
}
