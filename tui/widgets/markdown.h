/* markdown.h - a handout as flowing text. */
#ifndef WARPLAB_MARKDOWN_H
#define WARPLAB_MARKDOWN_H
#include "tui/canvas/canvas.h"

void markdown_draw(struct canvas *page, const char *markdown);

/* A sentence in which only backticks are markup, since it may well hold __shared__ or a * b. */
void markdown_draw_line(struct canvas *page, int style, const char *text);
#endif
