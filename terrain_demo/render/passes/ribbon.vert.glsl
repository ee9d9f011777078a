// A quad on screen round each segment of a ribbon, or round a dot. effects/ribbons.py lays out the points.
#include "frame.glsl"
#include "place.glsl"

uniform usampler2D ribbon_points;
uniform uvec3 stroke;  // unless it is all zeros, it replaces each point's own
uniform vec2 stretch;  // the part to draw, as distances along the line
uniform vec2 screen_size;

invariant gl_Position;
flat out vec4 ends;  // in pixels
flat out vec2 nearnesses;  // of the ends: one over their depths
flat out vec2 radii;  // of the line and of its outline, in pixels
flat out vec4 colour, outline;  // premultiplied
flat out int serial;

const float NEAREST = 0.05;  // metres. The world's near plane knows nothing of lines in the air.

uvec4 texel(int point, int part) {
    return texelFetch(ribbon_points, ivec2(2 * (point % ROW_POINTS) + part, point / ROW_POINTS), 0);
}

vec4 premultiplied(uint bytes) {
    vec4 plain = vec4(uvec4(bytes) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    return vec4(plain.rgb, 1.0) * plain.a;
}

// Narrow a span of the segment to where a value is not negative, given its values at the two ends.
void keep_positive(inout vec2 span, float first, float second) {
    if (first < 0.0) span.x = second < 0.0 ? 2.0 : max(span.x, first / (first - second));
    else if (second < 0.0) span.y = min(span.y, first / (first - second));
}

void main() {
    int point = gl_VertexID >> 2;
    uvec4 from = texel(point, 0), look = texel(point, 1), to = texel(point + int(int(look.w) == JOINED), 0);
    if (stroke != uvec3(0)) look.xyz = stroke;
    vec2 widths = vec2(look.z & 0xFFFFu, look.z >> 16) / WIDTH_STEPS * min(screen_size.x, screen_size.y) / STROKE_SIDE;
    radii = vec2(0.5 * widths.x, 0.5 * widths.x + widths.y);
    colour = premultiplied(look.x);
    outline = premultiplied(look.y);
    serial = point;

    // The segment is clipped here, so that both its ends have a place on screen, or near it.
    vec3 a = (clip_matrix * vec4(from_eye(from.xy, uintBitsToFloat(from.z)), 1.0)).xyw;
    vec3 b = (clip_matrix * vec4(from_eye(to.xy, uintBitsToFloat(to.z)), 1.0)).xyw;
    float reach = radii.y + 0.6;
    vec2 span = vec2(0, 1), along = uintBitsToFloat(uvec2(from.w, to.w)), edge = 1.0 + 2.0 * reach / screen_size;
    keep_positive(span, along.x - stretch.x, along.y - stretch.x);
    keep_positive(span, stretch.y - along.x, stretch.y - along.y);
    keep_positive(span, a.z - NEAREST, b.z - NEAREST);
    for (int axis = 0; axis < 2; axis++) {
        keep_positive(span, edge[axis] * a.z - a[axis], edge[axis] * b.z - b[axis]);
        keep_positive(span, edge[axis] * a.z + a[axis], edge[axis] * b.z + b[axis]);
    }
    vec3 first = mix(a, b, span.x), second = mix(a, b, span.y);
    nearnesses = 1.0 / max(vec2(first.z, second.z), NEAREST);
    ends = (0.5 + 0.5 * vec4(first.xy, second.xy) * nearnesses.xxyy) * screen_size.xyxy;

    vec2 run = ends.zw - ends.xy, ahead = dot(run, run) > 1e-6 ? normalize(run) : vec2(1, 0);
    vec2 corner = (gl_VertexID & 1) == 0 ? ends.xy - reach * ahead : ends.zw + reach * ahead;
    corner += ((gl_VertexID & 2) == 0 ? -reach : reach) * vec2(-ahead.y, ahead.x);
    bool is_drawn = int(look.w) != LAST && span.x <= span.y;
    gl_Position = vec4(is_drawn ? 2.0 * corner / screen_size - 1.0 : vec2(2.0), 0.0, 1.0);
}
