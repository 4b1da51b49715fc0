/* replay.h - runs a traced block against a clock, alone on its SM, to see how long it waits and what it
 * asks of L2. */
#ifndef WARPLAB_REPLAY_H
#define WARPLAB_REPLAY_H
#include "engine/model/trace.h"

struct replayed {
    double instructions;
    double waiting_cycles; /* The latency that the block's own warps leave uncovered. */
};

/* The caches are the block's share of each, in bytes. Adds to the trace's sightings and footprints. */
struct replayed replay(const struct trace *trace, const struct device *device, double l1_bytes,
                       double texture_bytes);
#endif
