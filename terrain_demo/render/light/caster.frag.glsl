// The shadow map keeps only depth. A fragment with too little alpha casts no shadow.
#ifdef ALPHA
uniform sampler2D base_texture;
uniform float min_alpha;
in vec2 colour_at;
in float vertex_alpha;
#endif

void main() {
#ifdef ALPHA
    if (vertex_alpha * texture(base_texture, colour_at).a < min_alpha) discard;
#endif
}
