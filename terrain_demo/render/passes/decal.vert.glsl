// A triangle of the ground or of a prop, drawn again inside a decal's ball. `offset` is from the ball's centre,
// in radii. `pull` brings the depth nearer by that fraction, so that the triangle passes the depth test.
#include "frame.glsl"
#include "place.glsl"

in uvec2 place;
in float height;
in vec3 offset;
in float pull;

out vec3 in_ball, position;
flat out float is_ground;
out float gl_ClipDistance[6];

void main() {
    position = from_eye(place, height);
    in_ball = offset;
    is_ground = step(0.01, pull);
    gl_Position = clip_matrix * vec4(position, 1.0);
    vec4 pulled = clip_matrix * vec4(position * (1.0 - pull), 1.0);
    gl_Position.z = pulled.z / (1.0 - pull);
    // Cut to the ball's cube, so that a small mark on a large wall costs few pixels.
    for (int axis = 0; axis < 3; axis++) {
        gl_ClipDistance[axis] = 1.0 - offset[axis];
        gl_ClipDistance[axis + 3] = 1.0 + offset[axis];
    }
}
