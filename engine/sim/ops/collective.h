/* collective.h - shuffles, votes, matches, reductions and __syncwarp. Each waits until all the lanes in its
 * mask have arrived or exited, though they may arrive at different instructions. */
#ifndef WARPLAB_COLLECTIVE_H
#define WARPLAB_COLLECTIVE_H
#include "engine/sim/warp.h"

/* Lets the waiting lanes go on that need wait no longer. Returns whether there were any. */
bool collectives_complete(struct warp *warp);
#endif
