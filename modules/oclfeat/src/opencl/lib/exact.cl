// SPDX-License-Identifier: Apache-2.0
// Division and square root, rounded to nearest as on the CPU. OpenCL's own may be a few ULP off, so
// their result is a guess that the exact remainder corrects. This needs no FMA. Operands and
// results must be zero or normal, and a divisor must not be zero.

// Returns the significand with its implicit bit, in [2^23, 2^24).
INLINE int significandOf(float value)
{
    return as_int(value) & 0x7fffff | 0x800000;
}

INLINE int biasedExponentOf(float value)
{
    return as_int(value) >> 23 & 0xff;
}

// Builds a float from its parts. The significand may have been rounded up to 2^24.
INLINE float composed(int significand, int biasedExponent)
{
    return as_float((biasedExponent - 1) * 0x800000 + significand);
}

INLINE float exactQuotient(float dividend, float divisor)
{
    const int top = significandOf(dividend), bottom = significandOf(divisor);
    const int isLess = top < bottom;
    int quotient = (int)((float)(top << isLess) * 0x1p23f / (float)bottom);
    // Both products overflow, but their difference is small.
    int rest = as_int(((uint)top << 23 + isLess) - (uint)quotient * bottom);
    NO_UNROLL
    while (abs(2 * rest) > bottom) {
        quotient += rest > 0 ? 1 : -1;
        rest -= rest > 0 ? bottom : -bottom;
    }
    const float size =
        composed(quotient, biasedExponentOf(dividend) - biasedExponentOf(divisor) + 127 - isLess);
    return copysign(dividend == 0 ? 0 : size, as_float(as_int(dividend) ^ as_int(divisor)));
}

INLINE int rootRemainder(uint scaled, int root)
{
    return as_int((scaled << 23) - (uint)root * root);
}

// One Newton step gets within 1 ULP, and the remainder then tells on which side the nearest lies.
INLINE float exactRoot(float square)
{
    const int exponent = biasedExponentOf(square);
    const uint scaled = significandOf(square) << 1 - exponent % 2;
    int root = (int)sqrt((float)scaled * 0x1p23f);
    root += convert_int_rte(0.5f * rootRemainder(scaled, root) / root);
    const int rest = rootRemainder(scaled, root);
    root += (rest > root) - (rest <= -root);
    return square == 0 ? 0 : composed(root, (exponent + 127) / 2);
}
