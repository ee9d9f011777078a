// A prop as the sun sees it, in its square of the shadow map.
in vec3 in_shadow_map;
#ifdef ALPHA
in vec2 uv;
in float alpha;
out vec2 colour_at;
out float vertex_alpha;
#endif

void main() {
    gl_Position = vec4(in_shadow_map * 2.0 - 1.0, 1.0);
#ifdef ALPHA
    colour_at = uv;
    vertex_alpha = alpha;
#endif
}
