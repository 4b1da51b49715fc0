/* half.h - the 16-bit floating-point types, f16 and bf16, and reals of any type as doubles. */
#ifndef WARPLAB_HALF_H
#define WARPLAB_HALF_H
#include "engine/sim/program.h"

/* Of a pair, these take and give the low half. */
double real_of(uint64_t bits, struct ptx_type type);
uint32_t half_bits(double value, struct ptx_type type, enum rounding rounding);

double round_to_integer(double value, enum rounding rounding);
#endif
