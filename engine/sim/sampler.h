/* sampler.h - chooses which blocks of each launch to simulate, and which of those the time model watches.
 * Every choice rests on counts, so a run gives the same figures on any machine. */
#ifndef WARPLAB_SAMPLER_H
#define WARPLAB_SAMPLER_H
#include "engine/model/model.h"

struct sampler;

enum coverage {
    COVERED_WHOLE,
    COVERED_SAMPLE,
    COVERED_TOO_LITTLE, /* It gave up in the middle of a block, and no more may be launched. */
};

struct sampler *sampler_open(struct task *task, struct machine *machine, struct model *model);
void sampler_close(struct sampler *sampler);

bool sampler_launch(struct sampler *sampler, const struct step *launch); /* False after a fault. */
enum coverage sampler_coverage(const struct sampler *sampler);
#endif
