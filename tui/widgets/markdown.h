/* markdown.h - a handout as flowing text. */
#ifndef WARPLAB_MARKDOWN_H
#define WARPLAB_MARKDOWN_H
#include "tui/canvas/canvas.h"

void markdown_draw(struct canvas *page, const char *markdown);
#endif
