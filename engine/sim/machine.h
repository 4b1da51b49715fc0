/* machine.h - the simulated device: its memory, and kernels running on it. Faults go to the task's outcome.
 */
#ifndef WARPLAB_MACHINE_H
#define WARPLAB_MACHINE_H
#include "engine/backend.h"
#include "engine/sim/counters.h"

struct machine;

struct machine *machine_open(struct task *task); /* NULL after a fault. */
void machine_close(struct machine *machine);     /* Accepts NULL. */

void machine_transfer(struct machine *machine, const struct step *copy_or_fill);

/* Runs the blocks numbered first, first + stride, ... and adds what they count to *counters. */
bool machine_launch(struct machine *machine, const struct step *launch, int64_t first, int64_t stride,
                    struct counters *counters);
#endif
