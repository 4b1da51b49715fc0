/* async_copy.h - cp.async. A copy reads global memory at once, but its bytes land in shared memory only when
 * the thread waits for them, so that a missing wait is found. */
#ifndef WARPLAB_ASYNC_COPY_H
#define WARPLAB_ASYNC_COPY_H
#include "engine/sim/warp.h"

void async_copies_drop(struct warp *warp);
#endif
