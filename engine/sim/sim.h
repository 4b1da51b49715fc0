/* sim.h - the back end that runs a plan's PTX on the CPU, counts what it does and models its time. */
#ifndef WARPLAB_SIM_H
#define WARPLAB_SIM_H
#include "engine/backend.h"

void sim_run(struct task *task);
#endif
