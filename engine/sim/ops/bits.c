/* Instructions that count, find, extract and rearrange bits and bytes. */
#include "engine/sim/ops/forms.h"

/* Defines a handler with this name, and begins the function that it runs on each lane. */
#define LANE_FUNCTION(name)                                                                                  \
    INLINE lane_function name##_on_lane;                                                                     \
    VECTORISED static void name(struct warp *warp, const struct instruction *instruction, uint32_t lanes)    \
    {                                                                                                        \
        run_each_lane(warp, instruction, lanes, name##_on_lane);                                             \
    }                                                                                                        \
    INLINE uint64_t name##_on_lane(const struct instruction *instruction __attribute__((unused)),            \
                                   const uint64_t *in)

INLINE uint64_t low_mask(uint64_t bits) { return bits >= 64 ? UINT64_MAX : (1ULL << bits) - 1; }
INLINE int top_bit(uint64_t value) { return value ? 63 - __builtin_clzll(value) : -1; }

LANE_FUNCTION(popc) { return (uint64_t)__builtin_popcountll(in[0]); }
LANE_FUNCTION(clz) { return (uint64_t)(instruction->type.bits - 1 - top_bit(in[0])); }

LANE_FUNCTION(brev)
{
    uint64_t bits = __builtin_bswap64(in[0]);

    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    return bits >> (64 - instruction->type.bits);
}

LANE_FUNCTION(bfind)
{
    const uint64_t value = widen(in[0], instruction->type);
    const int top = top_bit(instruction->type.kind == PTX_SIGNED && (int64_t)value < 0 ? ~value : value);

    return (uint64_t)(top >= 0 && instruction->variant == 0 ? instruction->type.bits - 1 - top : top);
}

LANE_FUNCTION(bfe)
{
    const uint64_t value = widen(in[0], instruction->type), start = in[1] & 0xff, length = in[2] & 0xff;
    const bool is_negative =
        instruction->type.kind == PTX_SIGNED && length && value >> MIN(start + length - 1, 63) & 1;
    const uint64_t mask = start < 64 ? low_mask(MIN(length, 64 - start)) : 0;

    return (value >> start % 64 & mask) | (is_negative ? ~mask : 0);
}

LANE_FUNCTION(bfi)
{
    const uint64_t start = in[2] & 0xff, mask = start < 64 ? low_mask(in[3] & 0xff) << start : 0;

    return (in[0] << start % 64 & mask) | (in[1] & ~mask);
}

/* The variants of these are .clamp and .wrap. */
INLINE uint64_t limited(const struct instruction *instruction, uint64_t count)
{
    return instruction->variant == 0 ? MIN(count, 32) : count % 32;
}

LANE_FUNCTION(bmsk) { return low_mask(limited(instruction, in[1])) << limited(instruction, in[0]); }
LANE_FUNCTION(shf_left) { return (in[1] << 32 | in[0]) << limited(instruction, in[2]) >> 32; }
LANE_FUNCTION(shf_right) { return (in[1] << 32 | in[0]) >> limited(instruction, in[2]); }

LANE_FUNCTION(szext)
{
    const int bits = (int)limited(instruction, in[1]);

    return bits ? widen(in[0], (struct ptx_type){ instruction->type.kind, bits, false }) : 0;
}

/* The nth set bit, counting up or down from a base. */
LANE_FUNCTION(fns)
{
    const int64_t wanted = (int32_t)in[2];
    int64_t found = 0;

    for (uint64_t bit = in[1]; bit<32; bit += wanted> 0 ? 1 : UINT64_MAX) {
        const bool is_set = in[0] >> bit & 1;
        found += is_set;
        if (wanted == 0 || (is_set && found == llabs(wanted)))
            return is_set ? bit : UINT32_MAX;
    }
    return UINT32_MAX;
}

LANE_FUNCTION(lop3)
{
    uint64_t result = 0;

    for (int row = 0; row < 8; row++)
        if (in[3] >> row & 1)
            result |= (row & 4 ? in[0] : ~in[0]) & (row & 2 ? in[1] : ~in[1]) & (row & 1 ? in[2] : ~in[2]);
    return result;
}

LANE_FUNCTION(prmt)
{
    /* Each named mode stands for four selectors. */
    static const uint16_t modes[][4] = {
        { 0x3210, 0x4321, 0x5432, 0x6543 }, { 0x5670, 0x6701, 0x7012, 0x0123 },
        { 0x0000, 0x1111, 0x2222, 0x3333 }, { 0x3210, 0x3211, 0x3222, 0x3333 },
        { 0x0000, 0x1110, 0x2210, 0x3210 }, { 0x1010, 0x3232, 0x1010, 0x3232 },
    };
    const uint64_t bytes = in[1] << 32 | in[0],
                   selector = instruction->variant < 0 ? in[2] : modes[instruction->variant][in[2] & 3];
    uint64_t result = 0;

    for (int i = 0; i < 4; i++) {
        const uint64_t choice = selector >> 4 * i, byte = bytes >> 8 * (choice & 7) & 0xff;
        result |= (choice & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

static uint64_t dot_product(const struct instruction *instruction, const uint64_t *in, int count,
                            int first_byte)
{
    const struct ptx_type a = { instruction->type.kind, 32 / count, false },
                          b = { instruction->source_type.kind, 8, false };
    uint64_t sum = in[2];

    for (int i = 0; i < count; i++)
        sum += widen(in[0] >> i * a.bits, a) * widen(in[1] >> 8 * (first_byte + i), b);
    return sum;
}

LANE_FUNCTION(dp4a) { return dot_product(instruction, in, 4, 0); }
LANE_FUNCTION(dp2a) { return dot_product(instruction, in, 2, instruction->variant == 1 ? 2 : 0); }

static const char *const LIMITS[] = { "clamp", "wrap", NULL };

static const struct bit_form {
    const char *opcode;
    const char *operands; /* The result and the sources: t has the instruction's type, and w has 32 bits. */
    handler *run;
    const char *const *variants;
    const char *modifier;
} FORMS[] = {
    { .opcode = "popc", "wt", popc },
    { .opcode = "clz", "wt", clz },
    { .opcode = "brev", "tt", brev },
    { .opcode = "bfind", "wt", bfind, WORDS("shiftamt") },
    { .opcode = "bfe", "ttww", bfe },
    { .opcode = "bfi", "tttww", bfi },
    { .opcode = "bmsk", "www", bmsk, LIMITS },
    { .opcode = "szext", "www", szext, LIMITS },
    { .opcode = "shf", "wwww", shf_left, LIMITS, "l" },
    { .opcode = "shf", "wwww", shf_right, LIMITS, "r" },
    { .opcode = "fns", "wwww", fns },
    { .opcode = "lop3", "wwwww", lop3 },
    { .opcode = "prmt", "wwww", prmt, WORDS("f4e", "b4e", "rc8", "ecl", "ecr", "rc16") },
    { .opcode = "dp4a", "wwww", dp4a },
    { .opcode = "dp2a", "wwww", dp2a, WORDS("lo", "hi") },
};

static void decode_bits(struct decoder *decoder)
{
    struct instruction *instruction = decoder->instruction;

    for (const struct bit_form *form = FORMS; form < FORMS + COUNT_OF(FORMS); form++) {
        if (!text_equal(form->opcode, decoder->name) ||
            (form->modifier && !take_word(decoder, form->modifier)))
            continue;
        instruction->type = take_type(decoder);
        require(decoder, is_integer(instruction->type) && instruction->type.bits >= 32);
        if (text_starts_with(form->opcode, "dp"))
            instruction->source_type = take_type(decoder);
        instruction->variant = form->variants ? take_choice(decoder, form->variants) : -1;
        for (const char *operand = form->operands; *operand; operand++)
            (operand == form->operands ? add_result : add_source)(decoder, take_operand(decoder),
                                                                  *operand == 't' ? instruction->type : B32);
        instruction->role = text_index(form->opcode, WORDS("prmt", "bfi")) >= 0 ? ROLE_PACKS : ROLE_COMPUTES;
        instruction->lane_cost = 2;
        instruction->run = form->run;
        return;
    }
}

/* The variant says whether the four differences are summed, or else packed. */
LANE_FUNCTION(vabsdiff4)
{
    const struct ptx_type byte = { instruction->type.kind, 8, false };
    uint64_t result = instruction->variant ? in[2] : 0;

    for (int shift = 0; shift < 32; shift += 8)
        result += (uint64_t)llabs((int64_t)(widen(in[0] >> shift, byte) - widen(in[1] >> shift, byte)))
                  << (instruction->variant ? 0 : shift);
    return result;
}

static void decode_vabsdiff4(struct decoder *decoder)
{
    take_type(decoder);
    decoder->instruction->type = take_type(decoder);
    require(decoder, take_type(decoder).kind == decoder->instruction->type.kind);
    decoder->instruction->variant = take_word(decoder, "add");
    take_result(decoder, B32);
    take_sources(decoder, B32, 3);
    decoder->instruction->lane_cost = 2;
    decoder->instruction->run = vabsdiff4;
}

const struct opcode bits_opcodes[] = { { NULL, decode_bits }, { "vabsdiff4", decode_vabsdiff4 }, { 0 } };
