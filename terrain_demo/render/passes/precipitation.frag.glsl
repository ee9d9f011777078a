// A raindrop's streak or a snowflake, soft at its edges.
in vec2 in_drop;
flat in vec4 colour;
out vec4 pixel;

void main() {
    pixel = vec4(colour.rgb, colour.a * max(1.0 - dot(in_drop, in_drop), 0.0));
}
