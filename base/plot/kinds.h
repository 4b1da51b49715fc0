/* kinds.h - the ready-made plots, as requests for the general ones. */
#ifndef WARPLAB_PLOT_KINDS_H
#define WARPLAB_PLOT_KINDS_H
#include "base/json.h"

/* The request with every choice made: `kind` is bars, stack, lines, heat, timeline or roofline, and `y` is
 * a list. The caller owns it. */
json_t *plot_complete_request(const json_t *request, const json_t *rows);
#endif
