#include "engine/sim/ops/approximate.h"

#include "engine/sim/ops/forms.h"

/* Adding this rounds a small double to a whole number, which is then in the low bits of the sum. */
static const double ROUNDER = 0x1.8p52;

/* Lets a choice between two values that are both worked out become a vector instruction. */
INLINE double either(bool condition, double yes, double no)
{
    const uint64_t mask = -(uint64_t)condition;

    return f64_of(((union f64_pun){ .value = yes }.bits & mask) |
                  ((union f64_pun){ .value = no }.bits & ~mask));
}

/* e^x - 1, for x near 0. */
INLINE double exp_minus_one(double x)
{
    double sum = 0;

#pragma GCC unroll 11
    for (int n = 11; n >= 1; n--)
        sum = (sum + 1) * (x * (1.0 / n));
    return sum;
}

INLINE double exp2_of(double x)
{
    const double bounded = either(x < -200, -200, either(x > 200, 200, x)), shifted = bounded + ROUNDER;

    return (exp_minus_one((bounded - (shifted - ROUNDER)) * M_LN2) + 1) *
           f64_of((f64_bits(shifted) + 1023) << 52);
}

INLINE double log2_of(double x)
{
    const uint64_t bits = f64_bits(x), shifted = bits - f64_bits(M_SQRT1_2) + f64_bits(1);
    const double exponent = (int32_t)(shifted >> 52) - 1023,
                 fraction = f64_of(bits - (shifted >> 52 << 52) + f64_bits(1));
    const double ratio = (fraction - 1) / (fraction + 1);
    double sum = 0;

#pragma GCC unroll 8
    for (int n = 15; n >= 1; n -= 2)
        sum = sum * (ratio * ratio) + 1.0 / n;
    return either(x == 0, -INFINITY,
                  either(x < 0, NAN, either(x < INFINITY, exponent + 2 * M_LOG2E * ratio * sum, x)));
}

/* sin(x + quarters * pi / 2) */
INLINE double sine_of(double x, double quarters)
{
    const double shifted = x * M_1_PI + quarters / 2 + ROUNDER;
    const double rest = x - (shifted - ROUNDER - quarters / 2) * M_PI;
    const double bounded = either(fabs(rest) > 2, 0, rest); /* No digits are left of a huge angle. */
    double sum = 1;

#pragma GCC unroll 8
    for (int n = 17; n >= 3; n -= 2)
        sum = 1 - sum * (bounded * bounded * (1.0 / (n * (n - 1))));
    return either(f64_bits(shifted) & 1, -bounded * sum, bounded * sum);
}

INLINE double tanh_of(double x)
{
    const double grown = either(fabs(x) < 0.125, exp_minus_one(2 * x), exp2_of(2 * M_LOG2E * x) - 1);

    return grown / (grown + 2);
}

double portable_exp2(double x) { return exp2_of(x); }
double portable_tanh(double x) { return tanh_of(x); }

/* With .ftz, these two see and give only the upper half of a double. */
INLINE f64 upper_half(u64 bits) { return f64_of(bits & (bits << 1 >> 53 ? 0xffffffff00000000 : 1ULL << 63)); }

#define FORMS(X)                                                                                             \
    X(ex2, approx, f32, f32, f32, none, none, exp2_of(a))                                                    \
    X(lg2, approx, f32, f32, f32, none, none, log2_of(a))                                                    \
    X(sin, approx, f32, f32, f32, none, none, sine_of(a, 0))                                                 \
    X(cos, approx, f32, f32, f32, none, none, sine_of(a, 1))                                                 \
    X(tanh, approx, f32, f32, f32, none, none, tanh_of(a))                                                   \
    X(rcp, approx, f32, f32, f32, none, none, 1 / a)                                                         \
    X(sqrt, approx, f32, f32, f32, none, none, sqrtf(a))                                                     \
    X(rsqrt, approx, f32, f32, f32, none, none, 1 / sqrt(a))                                                 \
    X(div, approx, f32, f32, f32, f32, none, a / either(fabsf(b) > 0x1p126F, b * INFINITY, b))               \
    X(div, full, f32, f32, f32, f32, none, a / b)                                                            \
    X(rcp, ftz, f64, f64, u64, none, none, upper_half(f64_bits(1 / upper_half(a))))                          \
    X(rsqrt, ftz, f64, f64, u64, none, none, upper_half(f64_bits(1 / sqrt(upper_half(a)))))                  \
    X(rsqrt, , f64, f64, f64, none, none, 1 / sqrt(a))

FORMS(DEFINE_FORM)
static const struct form FORM_LIST[] = { FORMS(LIST_FORM) };

static void decode_approximate(struct decoder *decoder)
{
    const struct ptx_type type = take_type(decoder);

    if (type.bits == 64)
        require(decoder, take_word(decoder, "approx"));
    else
        decoder->instruction->flushes = take_word(decoder, "ftz");
    take_form(decoder, FORM_LIST, COUNT_OF(FORM_LIST), type);
    decoder->instruction->cost *= 10;
    honour_float_options(decoder->instruction);
}

const struct opcode approximate_opcodes[] = { { NULL, decode_approximate }, { 0 } };
