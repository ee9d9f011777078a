// A soft round spot, which multiplies a page's open sky.
in vec2 in_spot;
out vec4 pixel;

void main() {
    pixel = vec4(mix(0.6, 1.0, smoothstep(0.2, 1.0, dot(in_spot, in_spot))));
}
