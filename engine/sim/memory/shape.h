/* shape.h - where the lanes of an access lie relative to each other, and what that costs the hardware.
 *
 * An instruction's next access nearly always has the shape of its last one. Remembering it turns the checks
 * and counts of 32 lanes into one vector comparison. */
#ifndef WARPLAB_SHAPE_H
#define WARPLAB_SHAPE_H
#include "engine/sim/lanes.h"
#include "engine/sim/machine.h"

enum { SECTOR_BYTES = 32 };

struct toll {
    uint8_t units;  /* Sectors of global memory, or passes through shared or constant memory. */
    uint8_t excess; /* Bank conflicts, or the lanes beyond the first that an atomic sends to one address. */
};

struct shape {
    uint32_t steps[WARP_SIZE]; /* Bytes from the lowest address; 0 for an idle lane. */
    uint32_t lanes, lowest_lane;
    uint32_t width, span;
    bool is_uniform; /* Every lane has the same address. */
    bool is_dense;   /* All 32 lanes lie side by side, in order. */
    enum ptx_space space;
    struct toll tolls[SECTOR_BYTES]; /* By the lowest address's place in its sector. Zero until worked out. */
};

/* Returns false unless the lanes' addresses are within 2 GiB and a whole number of widths apart. */
bool shape_learn(struct shape *shape, const uint64_t *addresses, uint32_t lanes, uint32_t width);

struct toll shape_toll(const struct shape *shape, uint32_t place_in_sector, enum access_kind kind);

INLINE bool shape_fits(const struct shape *shape, const uint64_t *addresses, uint32_t lanes, uint32_t width)
{
    const uint64_t lowest = addresses[shape->lowest_lane];
    uint64_t difference = 0;

    if (lanes != shape->lanes || width != shape->width)
        return false;
    FOR_ALL_LANES(lane)
    difference |=
        (addresses[lane] - lowest - shape->steps[lane]) & -(uint64_t)((lanes & LANE_BIT[lane]) != 0);
    return difference == 0;
}
#endif
