// From linear light to the display, and back.

// A cheap approximation of sRGB decoding.
vec3 to_linear(vec3 displayed) {
    return displayed * displayed * (0.7 + 0.3 * displayed);
}

// A filmic curve with the display's gamma folded in, of the form that Hejl and Burgess-Dawson gave.
const float SLOPE = 6.2, TOE = 0.62, SHOULDER = 1.75, BLACK = 0.062, WHITE = 1.03;

// Multisampling extrapolates beyond a triangle's edge, so the light can be negative.
vec3 to_display(vec3 light) {
    light = max(light, 0.0);
    return WHITE * light * (SLOPE * light + TOE) / (light * (SLOPE * light + SHOULDER) + BLACK);
}

vec3 from_display(vec3 displayed) {
    vec3 y = displayed / WHITE, a = SLOPE * (1.0 - y), b = TOE - SHOULDER * y;
    return (sqrt(b * b + 4.0 * a * BLACK * y) - b) / (2.0 * a);
}

// What a surface writes. With HDR, the last pass maps the whole picture to the display.
vec3 finished(vec3 light) {
#ifdef HDR
    return clamp(light, 0.0, 1e3);
#else
    return to_display(light);
#endif
}

// Noise from 0 to 1 that is spread evenly over any few pixels (Jimenez, 2014).
float pixel_noise(vec2 pixel) {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}
