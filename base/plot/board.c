#include "base/plot/board.h"

#include "base/text.h"

static void add_request(struct board *board, json_t *request)
{
    if (!board->group || json_array_size(board->group) > 0) {
        json_decref(board->group);
        board->group = json_array();
    }
    if (!json_object_get(request, "rows"))
        json_object_set(request, "rows", board->group);
    board->requests = board->requests ? board->requests : json_array();
    json_array_append_new(board->requests, request);
}

void board_hear(struct board *board, const json_t *event)
{
    json_t *plot = json_object_get(event, "plot"), *row = json_object_get(event, "row");

    if (text_equal(get_text(event, "kind"), "plot")) {
        add_request(board, json_is_object(plot) ? json_copy(plot) : json_object());
    } else if (text_equal(get_text(event, "kind"), "row")) {
        board->rows = board->rows ? board->rows : json_array();
        json_array_append(board->rows, row);
        json_array_append(board->group, row);
    }
}

void board_clear(struct board *board)
{
    json_decref(board->rows);
    json_decref(board->requests);
    json_decref(board->group);
    *board = (struct board){ 0 };
}

json_t *board_requests(const struct board *board)
{
    if (board->requests || !board->rows)
        return board->requests ? json_copy(board->requests) : json_array();

    json_t *requests = plots_that_suit(board->rows);
    for (size_t i = 0; i < json_array_size(requests); i++)
        json_object_set(json_array_get(requests, i), "rows", board->rows);
    return requests;
}

struct plot *board_plot(const json_t *request) { return plot_new(request, json_object_get(request, "rows")); }
