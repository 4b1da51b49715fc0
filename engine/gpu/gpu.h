/* gpu.h - the back end that runs a plan on a real card, through the CUDA driver API. */
#ifndef WARPLAB_GPU_H
#define WARPLAB_GPU_H
#include "engine/backend.h"

/* The card in the terms of a device profile, which the caller owns. NULL, with the remedy, if none can be
 * used. */
json_t *gpu_describe(struct error *err);

void gpu_run(struct task *task);
#endif
