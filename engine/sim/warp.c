#include "engine/sim/warp.h"

#include "engine/sim/arithmetic.h"

static void compute(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const enum opcode opcode = instruction->opcode;
    uint64_t in[OPERAND_LIMIT] = { 0 };

    FOR_EACH_LANE (lane, lanes) {
        for (int i = 1; i < instruction->operand_count; i++)
            in[i - 1] = warp_read(warp, instruction->operands[i], lane);
        if (instruction->result_count == 2) { /* mov.b64 {low, high}, whole */
            warp_write(warp, instruction->operands[0], lane, (uint32_t)in[1]);
            warp_write(warp, instruction->operands[1], lane, in[1] >> 32);
        } else {
            warp_write(warp, instruction->operands[0], lane, evaluate(instruction, opcode, in));
        }
    }
    if (instruction->type.kind == PTX_FLOAT && opcode >= OP_add && opcode <= OP_fma)
        warp->counters->flops += (uint64_t)__builtin_popcount(lanes) * (opcode >= OP_mad ? 2 : 1);
}

static void shuffle(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct operand *in = instruction->operands + instruction->result_count;
    uint64_t values[WARP_SIZE];

    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        values[lane] = warp_read(warp, in[0], lane);
    FOR_EACH_LANE (lane, lanes) {
        const int self = (int)lane, b = warp_read(warp, in[1], lane) & 31,
                  c = (int)warp_read(warp, in[2], lane);
        const int segment = c >> 8 & 31, edge = (self & segment) | (c & 31 & ~segment);
        const int from = HAS(instruction, up)     ? self - b
                         : HAS(instruction, down) ? self + b
                         : HAS(instruction, bfly) ? self ^ b
                                                  : (self & segment) | (b & ~segment);
        const bool is_inside = HAS(instruction, up) ? from >= edge : from <= edge;
        warp_write(warp, instruction->operands[0], lane, values[is_inside ? from : self]);
        if (instruction->result_count == 2)
            warp_write(warp, instruction->operands[1], lane, is_inside);
    }
}

static void vote(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    uint32_t ayes = 0;

    FOR_EACH_LANE (lane, lanes)
        ayes |= (uint32_t)(warp_read(warp, instruction->operands[1], lane) & 1) << lane;
    FOR_EACH_LANE (lane, lanes)
        warp_write(warp, instruction->operands[0], lane,
                   HAS(instruction, ballot) ? ayes
                   : HAS(instruction, all)  ? ayes == lanes
                                            : ayes != 0);
}

static bool execute(struct warp *warp, const struct instruction *instruction, uint32_t present,
                    uint32_t lanes)
{
    switch (instruction->opcode) {
    case OP_ret:
    case OP_exit: warp->running &= ~lanes; break;
    case OP_bra:
        FOR_EACH_LANE (lane, lanes)
            warp->next[lane] = MIN(instruction->operands[0].constant, warp->program->instruction_count - 1);
        warp->counters->divergent_branches += lanes && lanes != present;
        break;
    case OP_bar:
    case OP_barrier:
        if (!HAS(instruction, warp)) {
            warp->running &= ~lanes;
            warp->waiting |= lanes;
            warp->counters->barriers++;
        }
        break;
    case OP_membar: break;
    case OP_ld:
    case OP_st:
    case OP_atom: return warp_access(warp, instruction, lanes);
    case OP_tex: return warp_fetch_texture(warp, instruction, lanes);
    case OP_shfl: shuffle(warp, instruction, lanes); break;
    case OP_vote: vote(warp, instruction, lanes); break;
    case OP_UNSUPPORTED:
        return outcome_fail(warp->outcome, STATUS_UNSUPPORTED, "the simulator cannot run %s",
                            instruction->source->opcode);
    default: compute(warp, instruction, lanes);
    }
    return true;
}

bool warp_step(struct warp *warp)
{
    size_t position = SIZE_MAX;
    uint32_t present = 0, lanes = 0;

    FOR_EACH_LANE (lane, warp->running)
        position = MIN(position, warp->next[lane]);
    const struct instruction *instruction = &warp->program->instructions[position];
    if (!instruction->source) { /* The end of the program. */
        warp->running = 0;
        return true;
    }
    FOR_EACH_LANE (lane, warp->running) {
        if (warp->next[lane] != position)
            continue;
        warp->next[lane]++;
        present |= 1U << lane;
        lanes |= (uint32_t)((warp_read(warp, instruction->guard, lane) & 1) != instruction->guard_is_negated)
                 << lane;
    }
    if (warp->batch->observe_instruction && warp->is_observed)
        warp->is_observed = warp->batch->observe_instruction(warp->batch->context,
                                                             (int)(warp->first_thread / WARP_SIZE), position);
    warp->counters = &warp->sites[position].counters;
    warp->counters->warp_instructions++;
    warp->counters->thread_instructions += (uint64_t)__builtin_popcount(present);
    return execute(warp, instruction, present, lanes) ||
           outcome_place(warp->outcome, instruction->source->place.file, instruction->source->place.line);
}
