/* barrier.h - barriers across a block, and fences. */
#ifndef WARPLAB_BARRIER_H
#define WARPLAB_BARRIER_H
#include "engine/sim/block.h"

/* Call after each warp has run. If all threads are waiting, opens their barrier, or faults if there are
 * several. */
void barriers_settle(struct block *block);
#endif
