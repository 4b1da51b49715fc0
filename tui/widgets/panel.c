#include "tui/widgets/panel.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "tui/canvas/keys.h"

enum { ENDLESS = INT_MAX / 4 };

static struct canvas inside(const struct canvas *box)
{
    return canvas_part(box, 2, 1, box->width - 4, box->height - 2);
}

struct canvas panel_box(const struct canvas *canvas, int style, const char *format, ...)
{
    const int right = canvas->width - 1, bottom = canvas->height - 1;
    const struct canvas top = canvas_part(canvas, 2, 0, canvas->width - 4, 1);
    char title[256];
    va_list arguments;

    for (int y = 0; y <= bottom; y++) {
        const wchar_t *edge = y == 0 ? L"╭─╮" : y == bottom ? L"╰─╯" : L"│ │";
        canvas_fill(canvas, 1, y, right, edge[1] == ' ' ? STYLE_PLAIN : STYLE_FAINT, edge[1]);
        canvas_fill(canvas, 0, y, 1, STYLE_FAINT, edge[0]);
        canvas_fill(canvas, right, y, 1, STYLE_FAINT, edge[2]);
    }
    va_start(arguments, format);
    vsnprintf(title, sizeof title, format, arguments);
    va_end(arguments);
    canvas_text(&top, 0, 0, style, " %s ", title);
    return inside(canvas);
}

void panel_note(const struct canvas *box, int style, const char *text)
{
    const int start = box->width - 4 - text_width(text), x = box->left + start - 1;
    const struct grid *grid = box->grid;

    if (!text[0] || start < 2 || x < 0 || x >= grid->width || box->top < 0 || box->top >= grid->height)
        return;
    /* The title always wins the top edge, and the note then goes in the bottom one. */
    const bool is_free = grid->cells[box->top * grid->width + x].style == STYLE_FAINT;
    canvas_text(box, start, is_free ? 0 : box->height - 1, style, " %s ", text);
}

void panel_meter(const struct canvas *canvas, int x, int y, int width, int style, double share)
{
    const int filled = share >= 1 ? width : share > 0 ? MAX(1, (int)(share * width)) : 0;

    canvas_fill(canvas, x, y, width, STYLE_FAINT, L'·');
    canvas_fill(canvas, x, y, filled, style, L'■');
}

int page_height(const struct canvas *canvas, page_drawer *draw, const void *subject)
{
    struct canvas unseen = canvas_part(canvas, 0, 0, canvas->width, ENDLESS);

    unseen.clip.bottom = unseen.clip.top;
    draw(subject, &unseen);
    canvas_end_line(&unseen);
    return unseen.y;
}

int panel_height(const struct canvas *box, page_drawer *draw, const void *subject)
{
    const struct canvas window = inside(box);

    return page_height(&window, draw, subject) + 2;
}

void panel_page(const struct canvas *box, struct scroll *scroll, page_drawer *draw, const void *subject)
{
    const struct canvas window = inside(box);
    const int height = page_height(&window, draw, subject), hidden = height - window.height;

    scroll->top = MAX(0, MIN(scroll->top, hidden));
    scroll->shown = window.height;
    struct canvas page = canvas_part(&window, 0, -scroll->top, window.width, ENDLESS);
    draw(subject, &page);
    if (hidden <= 0)
        return;
    const int thumb = MAX(1, window.height * window.height / height);
    const int start = (int)lround((double)(window.height - thumb) * scroll->top / hidden);
    for (int y = start; y < start + thumb; y++)
        canvas_fill(box, box->width - 1, 1 + y, 1, STYLE_ACCENT, L'┃');
    if (scroll->top < hidden)
        canvas_right(box, box->width - 2, box->height - 1, STYLE_ACCENT, " ↓ more ");
}

void scroll_move(struct scroll *scroll, int key)
{
    if (key < PRESS_PICK)
        scroll->top = position_after(key, scroll->top, ENDLESS, scroll->shown);
}

void scroll_reveal(struct scroll *scroll, int line, int height)
{
    const int margin = MIN(2, height / 3);

    scroll->top = MAX(0, MAX(MIN(scroll->top, line - margin), line + margin + 1 - height));
}

int position_after(int key, int position, int count, int page)
{
    switch (key) {
    case PRESS_UP: position--; break;
    case PRESS_DOWN: position++; break;
    case PRESS_PAGE_UP: position -= MAX(page - 1, 1); break;
    case PRESS_PAGE_DOWN: position += MAX(page - 1, 1); break;
    case PRESS_HOME: position = 0; break;
    case PRESS_END: position = count; break;
    default: position = key >= PRESS_PICK ? key - PRESS_PICK : position;
    }
    return MAX(0, MIN(position, count - 1));
}
