// This vertex's corner of the unit square, for each six vertices drawn as two triangles.
vec2 quad_corner() {
    return vec2(0x2C >> gl_VertexID % 6 & 1, 0x32 >> gl_VertexID % 6 & 1);
}
