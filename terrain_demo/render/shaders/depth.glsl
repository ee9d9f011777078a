// For `shot --depth`: metres along the view axis, sorted with the same precision near and far.
vec4 depth_pixel(vec3 position) {
    float depth = dot(position, view_forward);
    gl_FragDepth = log2(1.0 + depth) / 28.0;
    return vec4(depth);
}
