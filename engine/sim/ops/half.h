/* half.h - the 16-bit floating-point types, f16 and bf16, and reals of any type as doubles. */
#ifndef WARPLAB_HALF_H
#define WARPLAB_HALF_H
#include "engine/sim/ops/forms.h"

/* With no branches, so that it can run on all lanes at once. */
INLINE float f16_value(uint32_t bits)
{
    const uint32_t size = bits & 0x7fff, exponent_bias = (size >= 0x7c00 ? 255U - 31 : 127U - 15) << 23;
    const uint32_t subnormal = f32_bits((float)(int32_t)size * 0x1p-24F),
                   is_subnormal = -(uint32_t)(size < 0x400);

    return f32_of((bits & 0x8000) << 16 | (subnormal & is_subnormal) |
                  (((size << 13) + exponent_bias) & ~is_subnormal));
}

/* Of a pair, these take and give the low half. */
double real_of(uint64_t bits, struct ptx_type type);
uint32_t half_bits(double value, struct ptx_type type, enum rounding rounding);

double round_to_integer(double value, enum rounding rounding);
#endif
