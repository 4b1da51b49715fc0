#include "tui/widgets/wall.h"

#include "base/plot/board.h"

enum { LEAST_WIDTH = 72, LEAST_HEIGHT = 8, MOST_ON_A_PAGE = 12, READING_HEIGHT = 1 };

struct page {
    struct {
        struct plot *plot;
        int column, height;
    } slots[MOST_ON_A_PAGE];
    int first, count;
};

static void clear_page(struct page *page)
{
    for (int i = 0; i < page->count; i++)
        plot_free(page->slots[i].plot);
    page->first += page->count;
    page->count = 0;
}

/* Fills columns from the top, and pages from the left, until the page with the focus is full. */
static void find_page(struct page *page, const struct canvas *canvas, const json_t *requests, int focus)
{
    const int columns = MAX(canvas->width / LEAST_WIDTH, 1);

    for (int i = 0, column = 0, used = 0; i < (int)json_array_size(requests); i++) {
        struct plot *plot = board_plot(json_array_get(requests, i));
        const int wanted = MAX(chart_height(plot, canvas->width / columns) + READING_HEIGHT, LEAST_HEIGHT);
        const int height = MIN(wanted, canvas->height);
        if (used + height > canvas->height)
            column++, used = 0;
        if (column == columns || page->count == MOST_ON_A_PAGE) {
            if (i > focus) {
                plot_free(plot);
                return;
            }
            clear_page(page);
            column = used = 0;
        }
        page->slots[page->count].plot = plot;
        page->slots[page->count].column = column;
        page->slots[page->count++].height = height;
        used += height;
    }
}

void wall_draw(const struct canvas *canvas, const json_t *requests, int focus, int cursor)
{
    struct canvas rest = *canvas, column = rest;
    struct page page = { 0 };

    find_page(&page, canvas, requests, focus);
    for (int i = 0; i < page.count; i++) {
        const int index = page.first + i, place = page.slots[i].column;
        int spare = 0, sharers = 0;
        if (i == 0 || place != page.slots[i - 1].column)
            column = canvas_take_left(&rest, rest.width / (page.slots[page.count - 1].column + 1 - place));
        for (spare = column.height; i + sharers < page.count && page.slots[i + sharers].column == place;
             sharers++)
            spare -= page.slots[i + sharers].height;
        struct canvas box = canvas_take_top(&column, page.slots[i].height + spare / MAX(sharers, 1));
        box.key = canvas->key ? canvas->key + index * MARKS_PER_PLOT : 0;
        chart_draw(&box, page.slots[i].plot, index == focus ? cursor : NO_CURSOR);
    }
    clear_page(&page);
}
