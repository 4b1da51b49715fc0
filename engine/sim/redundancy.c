#include "engine/sim/redundancy.h"

enum { REMEMBERED_BITS = 18 };

/* Each holds a hash of an instruction and its sources, with the first warp to run it in the low bits. */
struct redundancy {
    uint64_t seen[1 << REMEMBERED_BITS];
};

struct redundancy *redundancy_open(void) { return allocate(1, sizeof(struct redundancy)); }

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

void redundancy_count(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    struct block *block = warp->block;
    uint64_t hash = mix(mix(mix(1, block->serial), instruction->site), lanes);
    bool is_uniform = true;

    if (instruction->result_count == 0 || instruction->synchronises || instruction->ending != ENDING_NONE)
        return;
    for (const struct operand *source = sources_of(instruction);
         source < instruction->operands + instruction->operand_count; source++) {
        const uint64_t first = get_lane(warp, source, first_lane(lanes));
        FOR_EACH_LANE (lane, lanes) {
            is_uniform &= get_lane(warp, source, lane) == first;
            hash = mix(hash, get_lane(warp, source, lane));
        }
    }
    uint64_t *seen = &block->redundancy->seen[hash >> (64 - REMEMBERED_BITS)];
    const uint64_t mine = hash / WARP_SIZE * WARP_SIZE + (uint64_t)warp->index;
    block->counters[instruction->site].uniform_instructions += is_uniform;
    if (*seen / WARP_SIZE != hash / WARP_SIZE)
        *seen = mine;
    block->counters[instruction->site].repeated_instructions += *seen != mine;
}
