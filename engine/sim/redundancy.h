/* redundancy.h - counts work that hardware could skip, as the DARSIE study does. An instruction is uniform if
 * all its lanes have the same sources, and repeated if another warp of the block has run it on the same. */
#ifndef WARPLAB_REDUNDANCY_H
#define WARPLAB_REDUNDANCY_H
#include "engine/sim/block.h"

struct redundancy *redundancy_open(void); /* The caller frees it. */
void redundancy_count(struct warp *warp, const struct instruction *instruction, uint32_t lanes);
#endif
