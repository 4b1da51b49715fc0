/* marks.h - lines of a checklist (grading.Result in grading/rubric.lua), and points. */
#ifndef WARPLAB_MARKS_H
#define WARPLAB_MARKS_H
#include "base/json.h"
#include "tui/canvas/canvas.h"

/* A tick, a cross or the like, for a criterion's status or a step's state. */
void marks_draw_sign(const struct canvas *canvas, int x, int y, const char *status);
int marks_style(const char *status);

/* "3/5" from `points` and `max_points`, ending before the column `end`. Gives the column where it starts. */
int marks_draw_points(const struct canvas *canvas, int end, int y, const json_t *marked);

enum detail { DETAIL_NONE, DETAIL_REASON, DETAIL_ALL };
void marks_draw_criterion(struct canvas *page, const json_t *criterion, enum detail detail);
#endif
