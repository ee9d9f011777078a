// One triangle that covers the viewport.
uniform vec2 source_size;

out vec2 at;  // in the source's texels

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    at = corner * source_size;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
