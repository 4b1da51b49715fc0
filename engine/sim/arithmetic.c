#include "engine/sim/arithmetic.h"

#include <math.h>
#include <string.h>

uint64_t widen(uint64_t bits, struct ptx_type type)
{
    const int spare = 64 - MIN(MAX(type.bits, 1), 64);

    if (type.kind == PTX_PREDICATE)
        return bits & 1;
    return type.kind == PTX_SIGNED ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits << spare >> spare;
}

double real_of(uint64_t bits, struct ptx_type type)
{
    float single;
    double twice;

    memcpy(&single, &bits, sizeof single);
    memcpy(&twice, &bits, sizeof twice);
    return type.bits == 32 ? single : twice;
}

static uint64_t bits_of(double real, struct ptx_type type)
{
    const float single = (float)real;
    uint64_t bits = 0;

    memcpy(&bits, type.bits == 32 ? (const void *)&single : &real, (size_t)type.bits / 8);
    return bits;
}

static bool holds(const struct instruction *test, bool less, bool equal, bool greater)
{
    const bool unordered = !less && !equal && !greater;

    if (HAS(test, num) || HAS(test, nan))
        return unordered == HAS(test, nan);
    if (unordered)
        return HAS(test, equ) || HAS(test, neu) || HAS(test, ltu) || HAS(test, leu) || HAS(test, gtu) ||
               HAS(test, geu);
    if (equal)
        return HAS(test, eq) || HAS(test, equ) || HAS(test, le) || HAS(test, leu) || HAS(test, ge) ||
               HAS(test, geu);
    return HAS(test, ne) || HAS(test, neu) ||
           (less ? HAS(test, lt) || HAS(test, ltu) || HAS(test, le) || HAS(test, leu)
                 : HAS(test, gt) || HAS(test, gtu) || HAS(test, ge) || HAS(test, geu));
}

static uint64_t evaluate_real(const struct instruction *instruction, enum opcode opcode, const uint64_t *in)
{
    const struct ptx_type type = instruction->type;
    const double a = real_of(in[0], type), b = real_of(in[1], type), c = real_of(in[2], type);

    switch (opcode) {
    case OP_add: return bits_of(a + b, type);
    case OP_sub: return bits_of(a - b, type);
    case OP_mul: return bits_of(a * b, type);
    case OP_div: return bits_of(a / b, type);
    case OP_rcp: return bits_of(1 / a, type);
    case OP_neg: return bits_of(-a, type);
    case OP_abs: return bits_of(fabs(a), type);
    case OP_min: return bits_of(fmin(a, b), type);
    case OP_max: return bits_of(fmax(a, b), type);
    case OP_sqrt: return bits_of(sqrt(a), type);
    case OP_copysign: return bits_of(copysign(b, a), type);
    case OP_setp: return holds(instruction, a<b, a == b, a> b);
    default: return bits_of(type.bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c), type);
    }
}

static uint64_t low_bits(uint64_t count) { return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1; }

static uint64_t reverse(uint64_t value, int bits)
{
    uint64_t reversed = 0;

    for (int i = 0; i < bits; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

static uint64_t evaluate_integer(const struct instruction *instruction, enum opcode opcode,
                                 const uint64_t *in)
{
    const struct ptx_type type = instruction->type;
    const uint64_t x = widen(in[0], type), y = widen(in[1], type);
    const __int128 a = type.kind == PTX_SIGNED ? (int64_t)x : (__int128)x,
                   b = type.kind == PTX_SIGNED ? (int64_t)y : (__int128)y;
    const uint64_t product =
        HAS(instruction, hi) ? (uint64_t)((unsigned __int128)a * (unsigned __int128)b >> type.bits) : x * y;
    const unsigned shift = MIN((uint32_t)in[1], 64);

    switch (opcode) {
    case OP_add: return x + y;
    case OP_sub: return x - y;
    case OP_mul: return product;
    case OP_mad: return product + in[2];
    case OP_div: return b ? (uint64_t)(a / b) : UINT64_MAX;
    case OP_rem: return b ? (uint64_t)(a % b) : UINT64_MAX;
    case OP_neg: return -x;
    case OP_abs: return a < 0 ? -x : x;
    case OP_min: return a < b ? x : y;
    case OP_max: return a > b ? x : y;
    case OP_and: return x & y;
    case OP_or: return x | y;
    case OP_xor: return x ^ y;
    case OP_not: return widen(~x, type);
    case OP_shl: return shift < 64 ? x << shift : 0;
    case OP_shr: return (uint64_t)(a >> shift);
    case OP_popc: return (uint64_t)__builtin_popcountll(x);
    case OP_clz: return (uint64_t)(x ? __builtin_clzll(x) - 64 + type.bits : type.bits);
    case OP_brev: return reverse(x, type.bits);
    case OP_bfe:
        return in[2] & 255 ? widen((uint64_t)(a >> shift), (struct ptx_type){ type.kind, in[2] & 255, false })
                           : 0;
    case OP_bfi:
        return (y & ~(low_bits(in[3] & 255) << (in[2] & 63))) | (x & low_bits(in[3] & 255)) << (in[2] & 63);
    default: return holds(instruction, a<b, a == b, a> b);
    }
}

static uint64_t convert(const struct instruction *instruction, uint64_t bits)
{
    const struct ptx_type to = instruction->type, from = instruction->source_type;

    if (from.kind != PTX_FLOAT) {
        bits = widen(bits, from);
        if (to.kind != PTX_FLOAT)
            return widen(bits, to);
        return bits_of(from.kind == PTX_SIGNED ? (double)(int64_t)bits : (double)bits, to);
    }
    double real = real_of(bits, from);
    real = HAS(instruction, rni)   ? rint(real)
           : HAS(instruction, rzi) ? trunc(real)
           : HAS(instruction, rmi) ? floor(real)
           : HAS(instruction, rpi) ? ceil(real)
                                   : real;
    if (to.kind == PTX_FLOAT)
        return bits_of(real, to);
    const int magnitude = to.bits - (to.kind == PTX_SIGNED);
    if (real >= ldexp(1, magnitude))
        return low_bits((uint64_t)magnitude);
    real = isnan(real) ? 0 : fmax(real, to.kind == PTX_SIGNED ? -ldexp(1, magnitude) : 0);
    return real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
}

uint64_t evaluate(const struct instruction *instruction, enum opcode opcode, const uint64_t *in)
{
    switch (opcode) {
    case OP_mov: return instruction->operand_count == 3 ? (uint32_t)in[0] | in[1] << 32 : in[0];
    case OP_cvta: return in[0]; /* Every space's addresses are generic ones already. */
    case OP_selp: return in[2] & 1 ? in[0] : in[1];
    case OP_cvt: return convert(instruction, in[0]);
    default:
        return (instruction->type.kind == PTX_FLOAT ? evaluate_real : evaluate_integer)(instruction, opcode,
                                                                                        in);
    }
}
