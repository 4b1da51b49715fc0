/* Branches, exits, traps, and instructions that only give the hardware a hint. */
#include "engine/sim/checks/fault.h"
#include "engine/sim/decode/decoder.h"

static void branch(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    if (lanes != warp->lanes)
        warp->block->counters[instruction->site].divergent_branches++;
    warp_send(warp, lanes, warp->depth, instruction->targets[0]);
}

static void decode_bra(struct decoder *decoder)
{
    take_word(decoder, "uni");
    add_target(decoder, take_operand(decoder));
    decoder->instruction->ending = ENDING_LEAVES;
    decoder->instruction->run = branch;
}

static void branch_by_index(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const uint32_t *indexes = vector_of(warp, instruction->operands);
    uint32_t destinations[WARP_SIZE];
    bool diverges = lanes != warp->lanes;

    FOR_EACH_LANE (lane, lanes) {
        if (indexes[lane] >= instruction->target_count)
            fault_in_lane(warp, instruction, lane, STATUS_OUT_OF_BOUNDS,
                          "jumps past the end of a switch's table");
        destinations[lane] = instruction->targets[indexes[lane]];
        diverges |= destinations[lane] != destinations[first_lane(lanes)];
    }
    warp->block->counters[instruction->site].divergent_branches += diverges;
    FOR_EACH_LANE (lane, lanes)
        warp_add_path(warp,
                      (struct path){ .lanes = 1U << lane, .rank = rank_of(warp->depth, destinations[lane]) });
    warp->lanes &= ~lanes;
}

static void decode_brx(struct decoder *decoder)
{
    require(decoder, take_word(decoder, "idx"));
    take_word(decoder, "uni");
    take_sources(decoder, B32, 1);
    mark_sources_decisive(decoder);

    const struct ptx_operand *name = take_operand(decoder);
    const struct ptx_label *table =
        name->kind == PTX_NAME && name->name ? find_label(decoder, name->name) : NULL;
    require(decoder, table);
    for (size_t i = 0; table && i < table->targets.item_count; i++)
        add_target(decoder, &table->targets.items[i]);
    decoder->instruction->ending = ENDING_LEAVES;
    decoder->instruction->lane_cost = 4;
    decoder->instruction->run = branch_by_index;
}

static void exit_lanes(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    (void)instruction;
    warp->exited |= lanes;
    warp->lanes &= ~lanes;
}

/* The return of any other function is in call.c. */
static void decode_exit(struct decoder *decoder)
{
    require(decoder, decoder->routine == 0 || text_equal(decoder->name, "exit"));
    take_word(decoder, "uni");
    decoder->instruction->ending = ENDING_LEAVES;
    decoder->instruction->run = exit_lanes;
}

static void trap(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    fault_in_lane(warp, instruction, first_lane(lanes), STATUS_ASSERTION,
                  "reaches a trap: either __trap(), or code that the compiler proved to have no meaning, "
                  "such as the use of a pointer that was never set");
}

static void decode_trap(struct decoder *decoder)
{
    decoder->instruction->ending = ENDING_LEAVES;
    decoder->instruction->run = trap;
}

static void do_nothing(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    (void)warp, (void)instruction, (void)lanes;
}

static void decode_prefetch(struct decoder *decoder)
{
    take_space(decoder);
    need_choice(decoder, WORDS("L1", "L2", "L2::evict_last", "L2::evict_normal"));
    take_address(decoder);
    decoder->instruction->run = do_nothing;
}

static void decode_nanosleep(struct decoder *decoder)
{
    take_sources(decoder, take_type(decoder), 1);
    decoder->instruction->run = do_nothing;
}

const struct opcode control_opcodes[] = {
    { "bra", decode_bra },
    { "brx", decode_brx },
    { "ret", decode_exit },
    { "exit", decode_exit },
    { "trap", decode_trap },
    { "brkpt", decode_trap },
    { "prefetch", decode_prefetch },
    { "prefetchu", decode_prefetch },
    { "nanosleep", decode_nanosleep },
    { 0 },
};
