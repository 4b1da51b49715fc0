/* picture.h - what a family shows of a result (warplab.Picture in scripts/api/types.lua), and its map. */
#ifndef WARPLAB_PICTURE_H
#define WARPLAB_PICTURE_H
#include "base/json.h"
#include "tui/canvas/canvas.h"

void picture_draw(struct canvas *page, const json_t *picture, int height); /* In at most `height` lines. */
void picture_draw_map(struct canvas *page, const json_t *map);
#endif
