// A soft round spot in a page's shadow mask.
in vec2 in_spot;
flat in vec4 darkest;
out vec4 pixel;  // multiplies the page's light: red the sun past plants, green the sky, blue the sun past props

void main() {
    pixel = mix(darkest, vec4(1.0), smoothstep(0.4, 1.0, dot(in_spot, in_spot)));
}
