#include "engine/occupancy.h"

#include "base/memory.h"

/* An SM is four quarters with a register file each, and hands out registers and shared memory in units. */
enum { QUARTERS = 4, REGISTER_UNIT = 256, SHARED_UNIT = 128 };

static void limit_to(struct occupancy *occupancy, int blocks, const char *limit)
{
    if (blocks < occupancy->blocks)
        *occupancy = (struct occupancy){ .blocks = blocks, .limit = limit };
}

struct occupancy occupancy_of(const struct device *device, int threads, int registers, size_t shared_bytes)
{
    const int warps = DIVIDE_UP(threads, WARP_SIZE), warps_per_sm = device->threads_per_sm / WARP_SIZE;
    const int registers_per_warp = ROUND_UP(MAX(registers, 1) * WARP_SIZE, REGISTER_UNIT);
    const size_t shared = ROUND_UP(shared_bytes + (size_t)device->shared_reserved, SHARED_UNIT);
    struct occupancy occupancy = { .blocks = warps_per_sm / warps, .limit = "threads" };

    limit_to(&occupancy, device->blocks_per_sm, "blocks");
    limit_to(&occupancy, device->registers_per_sm / QUARTERS / registers_per_warp * QUARTERS / warps,
             "registers");
    if (shared)
        limit_to(&occupancy, (int)((size_t)device->shared_per_sm / shared), "shared");
    occupancy.share = (double)(occupancy.blocks * warps) / MAX(warps_per_sm, 1);
    return occupancy;
}
