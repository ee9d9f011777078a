// The shadow map keeps only depth. A fragment with too little alpha casts no shadow.
#ifdef ALPHA
#ifdef MODEL
uniform sampler2DArray base_texture;
#else
uniform sampler2D base_texture;
#endif
uniform float min_alpha;
in vec3 colour_at;
in float vertex_alpha;
#endif

void main() {
#if defined(MODEL)
    if (vertex_alpha * texture(base_texture, colour_at).a < min_alpha) discard;
#elif defined(ALPHA)
    if (vertex_alpha * texture(base_texture, colour_at.xy).a < min_alpha) discard;
#endif
}
