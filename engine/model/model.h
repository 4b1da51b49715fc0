/* model.h - time worked out from the simulator's counts and a device profile. */
#ifndef WARPLAB_MODEL_H
#define WARPLAB_MODEL_H
#include "engine/launch.h"
#include "engine/sim/counters.h"

struct launch_time {
    double ms;
    const char *bound; /* "memory", "compute" or "latency". */
};

struct launch_time model_launch(const struct device *device, const struct step *launch,
                                const struct counters *counters);
#endif
