// The pixel-error view: how far on screen a point is from its tile's own samples, straight above or below.
uniform sampler2D tile_heights;
uniform vec4 tile_place;  // its first sample, from the eye, and the metres between samples
uniform float lod_error;

// The height between samples, on the same triangles that terrain/heightfield.py uses.
float sampled_height(vec2 at) {
    ivec2 last = textureSize(tile_heights, 0) - 1, odd = clamp(ivec2(at), ivec2(0), last - 1) | 1;
    vec2 away = abs(at - vec2(odd));
    ivec2 even = odd + ivec2(step(vec2(odd), at)) * 2 - 1;
    float start = texelFetch(tile_heights, odd, 0).r, end = texelFetch(tile_heights, even, 0).r;
    float side = texelFetch(tile_heights, away.x > away.y ? ivec2(even.x, odd.y) : ivec2(odd.x, even.y), 0).r;
    return start + (side - start) * max(away.x, away.y) + (end - side) * min(away.x, away.y);
}

vec2 on_screen(vec3 point) {
    return focal * vec2(dot(point, normalize(view_right)), dot(point, normalize(view_up))) / dot(point, view_forward);
}

// Blue for none, green at half of LOD_ERROR, and red at all of it.
vec3 error_colour(vec3 point) {
    vec3 sampled = vec3(point.xy, sampled_height((point.xy - tile_place.xy) / tile_place.zw) - eye_height);
    float share = distance(on_screen(point), on_screen(sampled)) / lod_error;
    return clamp(1.1 - abs(min(share, 1.0) - vec3(1.0, 0.5, 0.0)) * 2.0, 0.12, 1.0);
}
