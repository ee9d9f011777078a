// A corner, from 0 to 1, of the two triangles that make a square.
vec2 quad_corner() {
    return vec2(0x2C >> gl_VertexID & 1, 0x32 >> gl_VertexID & 1);
}
