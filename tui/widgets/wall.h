/* wall.h - as many plots as fit, in columns. Those that do not fit are on later pages. */
#ifndef WARPLAB_WALL_H
#define WARPLAB_WALL_H
#include "tui/widgets/chart.h"

enum { MARKS_PER_PLOT = 1 << 20 };

/* `requests` are as board_requests() gives them. It draws the page that has the plot `focus`, in which
 * `cursor` is. If the canvas has a key, mark m of plot p gets that key plus p * MARKS_PER_PLOT + m. */
void wall_draw(const struct canvas *canvas, const json_t *requests, int focus, int cursor);
#endif
