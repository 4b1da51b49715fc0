#include "engine/sim/ops/forms.h"

#include <fenv.h>

enum { LANE_FUNCTION_COST = 4, WRAPPER_COST = 30 };

static bool has_type(const struct form *form, struct ptx_type type)
{
    struct ptx_type own;

    /* A form on plain bits serves for integers of either sign, and its low half for 16 bits. */
    if (!ptx_type_named(form->type, &own))
        return false;
    if (own.kind == PTX_BITS)
        return is_integer(type) && own.bits == MAX(type.bits, 32);
    return own.kind == (type.kind == PTX_BITS ? PTX_UNSIGNED : type.kind) && own.bits == type.bits &&
           !type.is_pair;
}

void take_form(struct decoder *decoder, const struct form *forms, size_t count, struct ptx_type type)
{
    for (const struct form *form = forms; form < forms + count; form++) {
        if (!text_equal(form->opcode, decoder->name) || !has_type(form, type) ||
            (*form->modifier && !take_word(decoder, form->modifier)))
            continue;
        struct ptx_type operand_type;
        for (int i = 0; i < 4 && ptx_type_named(form->operand_types[i], &operand_type); i++) {
            if (type.kind == PTX_FLOAT && operand_type.bits == type.bits) /* It may work on the bits. */
                operand_type = type;
            (i == 0 ? add_result : add_source)(decoder, take_operand(decoder), operand_type);
        }
        decoder->instruction->type = decoder->instruction->source_type = type;
        decoder->instruction->run = form->run;
        return;
    }
    require(decoder, false);
}

VECTORISED static void call_for_each_lane(struct warp *warp, const struct instruction *instruction,
                                          uint32_t lanes)
{
    run_each_lane(warp, instruction, lanes, instruction->for_lane);
}

void use_lane_function(struct instruction *instruction, lane_function *function)
{
    instruction->run = call_for_each_lane;
    instruction->for_lane = function;
    instruction->lane_cost = LANE_FUNCTION_COST;
}

INLINE bool is_single(struct ptx_type type) { return is_real(type) && type.bits == 32; }

/* Runs it on flushed copies of its sources, which lie in a bank of their own for the moment. */
INLINE void run_flushed(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    _Alignas(VECTOR_ALIGNMENT) uint32_t copies[LANE_SOURCE_LIMIT][WARP_SIZE];
    struct operand operands[2 + LANE_SOURCE_LIMIT] = { 0 };
    struct instruction flushed = *instruction;

    flushed.operands = memcpy(operands, instruction->operands, instruction->operand_count * sizeof *operands);
    for (int i = 0; i < source_count(instruction); i++) {
        struct operand *source = &operands[instruction->result_count + i];
        if (source->size_class != CLASS_NARROW)
            continue;
        const uint32_t *values = vector_of(warp, source);
        FOR_ALL_LANES (lane)
            copies[i][lane] = flush_subnormal(values[lane]);
        *source = (struct operand){ .bank = BANK_SCRATCH,
                                    .size_class = CLASS_NARROW,
                                    .offset = (uint32_t)(i * sizeof *copies) };
    }
    warp->banks[BANK_SCRATCH] = (unsigned char *)copies;
    instruction->inner(warp, &flushed, lanes);
    warp->banks[BANK_SCRATCH] = NULL;
}

VECTORISED static void run_with_options(struct warp *warp, const struct instruction *instruction,
                                        uint32_t lanes)
{
    static const int modes[] = { FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD };
    const bool flushes = instruction->flushes, saturates = instruction->saturates;
    uint32_t *results = vector_of(warp, instruction->operands);

    if (instruction->rounding != ROUND_NEAREST)
        fesetround(modes[instruction->rounding]);
    if (flushes && is_single(instruction->source_type))
        run_flushed(warp, instruction, lanes);
    else
        instruction->inner(warp, instruction, lanes);
    if (instruction->rounding != ROUND_NEAREST)
        fesetround(FE_TONEAREST);
    if (!is_single(instruction->type) || instruction->operands->size_class != CLASS_NARROW)
        return;
    FOR_ALL_LANES (lane) {
        const uint32_t flushed = flushes ? flush_subnormal(results[lane]) : results[lane];
        const uint32_t clamped = flushed > f32_bits(INFINITY) ? 0 : MIN(flushed, f32_bits(1));
        results[lane] = BLEND(lanes, lane, saturates ? clamped : flushed, results[lane]);
    }
}

void honour_float_options(struct instruction *instruction)
{
    if (!instruction->run ||
        (!instruction->flushes && !instruction->saturates && instruction->rounding == ROUND_NEAREST))
        return;
    instruction->inner = instruction->run;
    instruction->run = run_with_options;
    instruction->cost += WRAPPER_COST;
}
