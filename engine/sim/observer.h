/* observer.h - tells a batch's observer what its warps do, once, however often the launch starts again. */
#ifndef WARPLAB_OBSERVER_H
#define WARPLAB_OBSERVER_H
#include "engine/sim/block.h"

void observer_see_instruction(struct warp *warp, const struct instruction *instruction);
void observer_see_access(struct warp *warp, struct observed_access access);
#endif
