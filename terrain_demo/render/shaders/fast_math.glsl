// Cheap stand-ins for built-in functions. llvmpipe evaluates log2 and exp2 as long polynomials.

// log2(x) for x >= 0, to within 0.044. A float's bits, read as an integer, are a piecewise linear log2.
float rough_log2(float x) {
    return float(floatBitsToInt(x)) / 8388608.0 - 126.957;
}

// Exactly 2 to the given power, which must be from -126 to 127.
float power_of_two(int exponent) {
    return intBitsToFloat((exponent + 127) << 23);
}
