/* warp.h - one warp at one instruction: its active lanes, and the sectors or banks that they hit. */
#ifndef WARPLAB_WARP_PICTURE_H
#define WARPLAB_WARP_PICTURE_H
#include "base/json.h"
#include "tui/canvas/canvas.h"

void warp_draw(struct canvas *page, const json_t *warp); /* The `warp` of a line in an outcome's `lines`. */
#endif
