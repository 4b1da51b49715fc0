/* async_copy.h - cp.async. A copy reads global memory at once, but its bytes land in shared memory only when
 * the thread waits for them, so that a missing wait is found. */
#ifndef WARPLAB_ASYNC_COPY_H
#define WARPLAB_ASYNC_COPY_H
#include "engine/sim/warp.h"

enum { ALL_GROUPS = -1 };

/* Finishes the lanes' copies, but for so many of their newest groups. */
void async_copies_land(struct warp *warp, uint32_t lanes, int groups_left);
void async_copies_drop(struct warp *warp);
#endif
