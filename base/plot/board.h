/* board.h - gathers a session's plot and row events, so that each plot has the rows that followed it. */
#ifndef WARPLAB_PLOT_BOARD_H
#define WARPLAB_PLOT_BOARD_H
#include "base/plot/plot.h"

/* It begins zeroed. Where no plot is asked for, it offers those that suit the rows. */
struct board {
    json_t *rows;
    json_t *requests; /* Each with its `rows`. */
    json_t *group;    /* The rows of the latest plots. */
};

void board_hear(struct board *board, const json_t *event); /* Ignores other kinds. */
void board_clear(struct board *board);

/* Requests that each hold their `rows`, for board_plot(). The caller owns the list. */
json_t *board_requests(const struct board *board);
struct plot *board_plot(const json_t *request);
#endif
