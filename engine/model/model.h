/* model.h - time worked out from the simulator's counts and a device profile. docs/model.md explains it.
 *
 * A launch is model_begin(), then model_watch() and model_study() around each of a few blocks, then
 * model_end(). With no block watched, the kernel is taken to behave as in its launch before. */
#ifndef WARPLAB_MODEL_H
#define WARPLAB_MODEL_H
#include "engine/sim/machine.h"

struct model;

/* How a launch's warp instructions are spread over its blocks. */
struct spread {
    double mean, most;
};

struct model *model_open(const struct task *task, struct machine *machine);
void model_close(struct model *model);

/* Returns whether the model has studied this kernel, with blocks of this shape, before. */
bool model_begin(struct model *model, const struct step *launch);

void model_watch(struct model *model, struct batch *one_block);
void model_study(struct model *model);
void model_forget(struct model *model); /* The next block watched replaces those of this launch so far. */

/* Call once the sites' counters stand for the whole grid. */
void model_end(struct model *model, struct spread spread);

/* Adds the times, the analysis and the advice to an outcome that has its counters and `lines`. */
void model_report(const struct model *model);

/* Adds only the times, of which those of copies hold even if not every launch was modelled. */
void model_report_copies(const struct model *model);
#endif
