/* warp.h - 32 lanes, each with its own place in the program. The lanes furthest behind run next, so
 * lanes that part at a branch meet again where its paths do. */
#ifndef WARPLAB_WARP_H
#define WARPLAB_WARP_H
#include "engine/device.h"
#include "engine/outcome.h"
#include "engine/sim/machine.h"
#include "engine/sim/program.h"

#define FOR_EACH_LANE(lane, mask)                                                                            \
    for (uint32_t lane, left_ = (mask); left_ && (lane = (uint32_t)__builtin_ctz(left_), 1);                 \
         left_ &= left_ - 1)

struct warp {
    const struct program *program;
    const struct regions *regions;
    struct site *sites;
    struct counters *counters;
    const struct batch *batch;
    int64_t block;
    bool is_observed;
    json_t *outcome;
    size_t first_thread;
    uint64_t (*registers)[WARP_SIZE];
    size_t next[WARP_SIZE];
    uint32_t running, waiting; /* Lanes in neither have exited. */
};

static inline uint64_t warp_read(const struct warp *warp, struct operand operand, uint32_t lane)
{
    return operand.constant + (operand.reg == NO_REGISTER ? 0 : warp->registers[operand.reg][lane]);
}

static inline void warp_write(struct warp *warp, struct operand operand, uint32_t lane, uint64_t value)
{
    warp->registers[operand.reg == NO_REGISTER ? REGISTER_SINK : operand.reg][lane] = value;
}

/* Each returns false after a fault. */
bool warp_step(struct warp *warp);
bool warp_access(struct warp *warp, const struct instruction *instruction, uint32_t lanes);
bool warp_fetch_texture(struct warp *warp, const struct instruction *instruction, uint32_t lanes);
#endif
