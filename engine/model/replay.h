/* replay.h - runs a traced block against a clock, alone on its SM, to see how long it waits and what it
 * asks of L2. */
#ifndef WARPLAB_REPLAY_H
#define WARPLAB_REPLAY_H
#include "engine/model/trace.h"

struct replayed {
    double instructions;
    double waiting_cycles; /* The latency that the block's own warps leave uncovered. */
};

/* What the block gets of its SM. */
struct allotment {
    double l1_bytes, texture_bytes;
    int registers; /* For each thread. */
};

/* Adds to the trace's sightings and footprints. */
struct replayed replay(const struct trace *trace, const struct device *device, struct allotment allotment);

/* The part of the waiting that every block has, however short: its start and a first load. */
double replay_opening_cycles(const struct device *device);
#endif
