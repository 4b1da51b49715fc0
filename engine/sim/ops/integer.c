/* Integer arithmetic and logic. */
#include "engine/sim/ops/forms.h"

#define ANY_SIGN_FORMS(X, T, U, BITS)                                                                        \
    X(add, , T, U, U, U, none, a + b)                                                                        \
    X(sub, , T, U, U, U, none, a - b)                                                                        \
    X(mul, lo, T, U, U, U, none, (a * b))                                                                    \
    X(mad, lo, T, U, U, U, U, (a * b) + c)                                                                   \
    X(neg, , T, U, U, none, none, -a)                                                                        \
    X(and, , T, U, U, U, none, (a & b))                                                                      \
    X(or, , T, U, U, U, none, a | b)                                                                         \
    X(xor, , T, U, U, U, none, a ^ b)                                                                        \
    X(not, , T, U, U, none, none, ~a)                                                                        \
    X(shl, , T, U, U, u32, none, b < BITS ? a << (b & (BITS - 1)) : 0)

#define ORDER_FORMS(X, T)                                                                                    \
    X(min, , T, T, T, T, none, MIN(a, b))                                                                    \
    X(max, , T, T, T, T, none, MAX(a, b))

#define WORD_FORMS(X, T, WIDE)                                                                               \
    X(mul, wide, T, WIDE, T, T, none, ((WIDE)a * b))                                                         \
    X(mad, wide, T, u64, T, T, u64, (u64)((WIDE)a * b) + c)                                                  \
    X(mul, hi, T, T, T, T, none, ((WIDE)a * b) >> 32)                                                        \
    X(div, , T, u32, T, T, none, T##_quotient(a, b) | -(u32)(b == 0))                                        \
    X(rem, , T, u32, T, T, none, ((u32)a - T##_quotient(a, b) * (u32)b) | -(u32)(b == 0))

#define FORMS(X)                                                                                             \
    ANY_SIGN_FORMS(X, b32, u32, 32)                                                                          \
    ANY_SIGN_FORMS(X, b64, u64, 64)                                                                          \
    ORDER_FORMS(X, s32)                                                                                      \
    ORDER_FORMS(X, u32)                                                                                      \
    ORDER_FORMS(X, s64)                                                                                      \
    ORDER_FORMS(X, u64)                                                                                      \
    WORD_FORMS(X, s32, s64)                                                                                  \
    WORD_FORMS(X, u32, u64)                                                                                  \
    X(mul, wide, u16, u32, u16, u16, none, ((u32)a * b))                                                     \
    X(mul, hi, u64, u64, u64, u64, none, ((unsigned __int128)a * b) >> 64)                                   \
    X(mul, hi, s64, s64, s64, s64, none, ((__int128)a * b) >> 64)                                            \
    X(abs, , s32, u32, s32, none, none, a < 0 ? -(u32)a : (u32)a)                                            \
    X(shr, , u16, u16, u16, u32, none, a >> MIN(b, 16))                                                      \
    X(shr, , u32, u32, u32, u32, none, b < 32 ? a >> (b & 31) : 0)                                           \
    X(shr, , u64, u64, u64, u32, none, b < 64 ? a >> (b & 63) : 0)                                           \
    X(shr, , s32, s32, s32, u32, none, a >> MIN(b, 31))                                                      \
    X(shr, , s64, s64, s64, u32, none, a >> MIN(b, 63))

/* A double holds every 32-bit quotient closely enough, and CPUs can divide doubles in vectors. */
INLINE u32 u32_quotient(u32 a, u32 b)
{
    const u32 divisor = MAX(b, 2), quotient = (u32)(s32)((double)a / (double)divisor);

    return quotient + ((a - quotient) & -(u32)(b == 1));
}

INLINE u32 s32_quotient(s32 a, s32 b)
{
    const u32 size = u32_quotient(a < 0 ? -(u32)a : (u32)a, b < 0 ? -(u32)b : (u32)b);

    return (a ^ b) < 0 ? -size : size;
}

FORMS(DEFINE_FORM)
static const struct form FORM_LIST[] = { FORMS(LIST_FORM) };

static void decode_form(struct decoder *decoder)
{
    const struct ptx_type type = take_type(decoder);

    if (require(decoder, is_integer(type) && type.bits >= 16))
        take_form(decoder, FORM_LIST, COUNT_OF(FORM_LIST), type);
    if (text_equal(decoder->name, "and"))
        decoder->instruction->role = ROLE_AND;
    if (text_equal(decoder->name, "shr")) /* As when a struct is copied a byte at a time. */
        decoder->instruction->role = ROLE_COPIES;
    if (text_equal(decoder->name, "div") || text_equal(decoder->name, "rem"))
        decoder->instruction->cost *= 4;
}

/* The other forms are worked out in 128 bits. */
#define OPERATIONS(X)                                                                                        \
    X(add)                                                                                                   \
    X(sub)                                                                                                   \
    X(mul)                                                                                                   \
    X(mad)                                                                                                   \
    X(mul24)                                                                                                 \
    X(mad24)                                                                                                 \
    X(sad)                                                                                                   \
    X(div)                                                                                                   \
    X(rem)                                                                                                   \
    X(min)                                                                                                   \
    X(max)                                                                                                   \
    X(abs)                                                                                                   \
    X(shr)                                                                                                   \
    X(cnot)
#define OPERATION(name) OPERATION_##name,
#define QUOTE(name) #name,
enum operation { OPERATIONS(OPERATION) };
enum { IS_HIGH = 0x100, IS_WIDE = 0x200, IS_RECTIFIED = 0x400, OPERATION_MASK = 0xff };
static const char *const OPERATION_NAMES[] = { OPERATIONS(QUOTE) NULL };
typedef __int128 s128;

static s128 exact(uint64_t bits, struct ptx_type type)
{
    return type.kind == PTX_SIGNED ? (s128)(int64_t)widen(bits, type) : (s128)widen(bits, type);
}

static s128 product_part(const struct instruction *instruction, const uint64_t *sources, bool is_24_bits)
{
    const struct ptx_type type = { instruction->type.kind, is_24_bits ? 24 : instruction->type.bits, false };
    const s128 product =
        (s128)((unsigned __int128)exact(sources[0], type) * (unsigned __int128)exact(sources[1], type));

    if (instruction->variant & IS_WIDE)
        return product;
    return exact((uint64_t)(product >> (!(instruction->variant & IS_HIGH) ? 0
                                        : is_24_bits                      ? 16
                                                                          : type.bits)),
                 instruction->type);
}

static s128 operate(const struct instruction *instruction, const uint64_t *sources)
{
    const s128 a = exact(sources[0], instruction->type), b = exact(sources[1], instruction->type),
               c = exact(sources[2], instruction->source_type);

    switch ((enum operation)(instruction->variant & OPERATION_MASK)) {
    case OPERATION_add: return a + b;
    case OPERATION_sub: return a - b;
    case OPERATION_mul: return product_part(instruction, sources, false);
    case OPERATION_mad: return product_part(instruction, sources, false) + c;
    case OPERATION_mul24: return product_part(instruction, sources, true);
    case OPERATION_mad24: return product_part(instruction, sources, true) + c;
    case OPERATION_sad: return (a < b ? b - a : a - b) + c;
    case OPERATION_div: return b ? a / b : -1;
    case OPERATION_rem: return b ? a % b : -1;
    case OPERATION_min: return MIN(a, b);
    case OPERATION_max: return MAX(a, b);
    case OPERATION_abs: return a < 0 ? -a : a;
    case OPERATION_shr: return a >> MIN(sources[1], 64);
    case OPERATION_cnot: return !a;
    }
    return 0;
}

static uint64_t operate_on_lane(const struct instruction *instruction, const uint64_t *sources)
{
    const s128 result = operate(instruction, sources);

    if (instruction->variant & IS_RECTIFIED)
        return (uint64_t)MAX(result, 0);
    return (uint64_t)(instruction->saturates ? MIN(MAX(result, INT32_MIN), INT32_MAX) : result);
}

/* The 64-bit division that prime searches live on, without the detour through 128 bits. */
static void divide_wide(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    uint64_t *results = vector_of(warp, &instruction->operands[0]);
    const uint64_t *as = vector_of(warp, &instruction->operands[1]),
                   *bs = vector_of(warp, &instruction->operands[2]);
    const bool wants_remainder = instruction->variant == OPERATION_rem;

    FOR_EACH_LANE (lane, lanes)
        results[lane] = !bs[lane] ? UINT64_MAX : wants_remainder ? as[lane] % bs[lane] : as[lane] / bs[lane];
}

static int take_half_of_product(struct decoder *decoder, int operation)
{
    const bool multiplies = operation >= OPERATION_mul && operation <= OPERATION_mad24;

    return multiplies ? (int[]){ 0, IS_HIGH, IS_WIDE }[need_choice(decoder, WORDS("lo", "hi", "wide"))] : 0;
}

static void decode_operation(struct decoder *decoder)
{
    struct instruction *instruction = decoder->instruction;
    const int operation = text_index(decoder->name, OPERATION_NAMES);

    if (!require(decoder, operation >= 0))
        return;
    const struct ptx_type type = instruction->type = instruction->source_type = take_type(decoder);
    instruction->variant = operation | take_half_of_product(decoder, operation);
    instruction->source_type.bits *= instruction->variant & IS_WIDE ? 2 : 1;
    if (!require(decoder, is_integer(type) && instruction->source_type.bits <= 64))
        return;
    if (type.kind == PTX_SIGNED && type.bits == 32) {
        instruction->saturates = take_word(decoder, "sat");
        instruction->variant |= take_word(decoder, "relu") ? IS_RECTIFIED : 0;
    }
    take_result(decoder, instruction->source_type);
    take_sources(decoder, type, 1);
    if (operation != OPERATION_abs && operation != OPERATION_cnot)
        take_sources(decoder, operation == OPERATION_shr ? B32 : type, 1);
    if (operation == OPERATION_mad || operation == OPERATION_mad24 || operation == OPERATION_sad)
        take_sources(decoder, instruction->source_type, 1);
    use_lane_function(instruction, operate_on_lane);
    if ((operation == OPERATION_div || operation == OPERATION_rem) && type.kind == PTX_UNSIGNED &&
        type.bits == 64)
        instruction->run = divide_wide;
}

static uint64_t operate_on_halves(const struct instruction *instruction, const uint64_t *sources)
{
    const uint64_t highs[] = { sources[0] >> 16, sources[1] >> 16, 0 };

    return operate_on_lane(instruction, highs) << 16 | (uint16_t)operate_on_lane(instruction, sources);
}

static void decode_halves(struct decoder *decoder)
{
    struct instruction *instruction = decoder->instruction;
    const int operation = text_index(decoder->name, OPERATION_NAMES);

    require(decoder, operation == OPERATION_add || operation == OPERATION_min || operation == OPERATION_max);
    instruction->type = instruction->source_type =
        (struct ptx_type){ need_choice(decoder, WORDS("u16x2", "s16x2")) ? PTX_SIGNED : PTX_UNSIGNED, 16,
                           false };
    instruction->variant = operation | (take_word(decoder, "relu") ? IS_RECTIFIED : 0);
    take_result(decoder, B32);
    take_sources(decoder, B32, 2);
    use_lane_function(instruction, operate_on_halves);
}

/* The carry is an extra result, an extra source, or both. As on the hardware, a subtraction adds the
 * complement, so its carry means "no borrow". */
static void run_with_carry(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct ptx_type type = { PTX_UNSIGNED, instruction->type.bits, false };
    const struct operand *sources = sources_of(instruction);
    const int operation = instruction->variant & OPERATION_MASK, last = operation == OPERATION_mad ? 2 : 1;
    const bool subtracts = operation == OPERATION_sub;

    FOR_EACH_LANE (lane, lanes) {
        const uint64_t factors[] = { get_lane(warp, &sources[0], lane), get_lane(warp, &sources[1], lane) };
        const uint64_t a =
            operation == OPERATION_mad ? (uint64_t)product_part(instruction, factors, false) : factors[0];
        const uint64_t b = get_lane(warp, &sources[last], lane);
        const bool carry =
            source_count(instruction) > last + 1 ? get_lane(warp, &sources[last + 1], lane) : subtracts;
        const s128 result = exact(a, type) + exact(subtracts ? ~b : b, type) + carry;
        set_lane(warp, &instruction->operands[0], lane, (uint64_t)result);
        if (instruction->result_count == 2)
            set_lane(warp, &instruction->operands[1], lane, result >> type.bits != 0);
    }
}

static void decode_carry(struct decoder *decoder)
{
    struct instruction *instruction = decoder->instruction;
    const int operation = decoder->name[0] == 'a'   ? OPERATION_add
                          : decoder->name[0] == 's' ? OPERATION_sub
                                                    : OPERATION_mad;

    instruction->type = take_type(decoder);
    instruction->variant = operation | take_half_of_product(decoder, operation);
    require(decoder, is_integer(instruction->type) && !(instruction->variant & IS_WIDE));
    take_result(decoder, instruction->type);
    if (take_word(decoder, "cc"))
        add_carry(decoder, true);
    take_sources(decoder, instruction->type, operation == OPERATION_mad ? 3 : 2);
    if (text_ends_with(decoder->name, "c"))
        add_carry(decoder, false);
    instruction->run = run_with_carry;
    instruction->lane_cost = instruction->cost;
}

const struct opcode integer_opcodes[] = {
    { NULL, decode_form },    { NULL, decode_operation },
    { NULL, decode_halves },  { "add", decode_carry },
    { "addc", decode_carry }, { "sub", decode_carry },
    { "subc", decode_carry }, { "mad", decode_carry },
    { "madc", decode_carry }, { 0 },
};
