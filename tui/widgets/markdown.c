#include "tui/widgets/markdown.h"

#include <cmark.h>
#include <string.h>

#include "base/memory.h"
#include "tui/widgets/code.h"

enum { DEEPEST = 32, CODE_INDENT = 2 };

static void draw_children(struct canvas *page, cmark_node *parent, int style, int depth);

static void draw_code_block(struct canvas *page, cmark_node *node)
{
    const char *language = cmark_node_get_fence_info(node);
    struct code code = code_split(cmark_node_get_literal(node));
    int widest = 0;

    for (size_t i = 0; i < code.count; i++)
        widest = MAX(widest, text_width(code.lines[i].text));
    const int x = MAX(0, MIN(page->indent + CODE_INDENT, page->width - widest));
    for (size_t i = 0; i < code.count; i++)
        page->y = code_draw_line(page, x, page->y, &code.lines[i],
                                 language && language[0] == 'c' ? STYLE_PLAIN : STYLE_CODE);
    code_free(&code);
}

static void draw_list(struct canvas *page, cmark_node *list, int style, int depth)
{
    const int indent = page->indent;
    int number = cmark_node_get_list_start(list);

    for (cmark_node *item = cmark_node_first_child(list); item; item = cmark_node_next(item)) {
        page->x = page->indent = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST
                                     ? canvas_text(page, indent, page->y, STYLE_ACCENT, "%d. ", number++)
                                     : canvas_text(page, indent, page->y, STYLE_ACCENT, "• ");
        draw_children(page, item, style, depth);
        page->x = page->indent = indent;
    }
}

static void draw_node(struct canvas *page, cmark_node *node, int style, int depth)
{
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_TEXT:
    case CMARK_NODE_HTML_INLINE:
    case CMARK_NODE_HTML_BLOCK: canvas_flow(page, style, "%s", cmark_node_get_literal(node)); break;
    case CMARK_NODE_CODE: canvas_flow(page, STYLE_CODE, "%s", cmark_node_get_literal(node)); break;
    case CMARK_NODE_SOFTBREAK: canvas_flow(page, style, " "); break;
    case CMARK_NODE_LINEBREAK: canvas_end_line(page); break;
    case CMARK_NODE_EMPH: draw_children(page, node, style | STYLE_UNDERLINED, depth); break;
    case CMARK_NODE_STRONG: draw_children(page, node, style | STYLE_BOLD, depth); break;
    case CMARK_NODE_HEADING: draw_children(page, node, STYLE_TITLE, depth); break;
    case CMARK_NODE_BLOCK_QUOTE: draw_children(page, node, STYLE_WARNING, depth); break;
    case CMARK_NODE_CODE_BLOCK: draw_code_block(page, node); break;
    case CMARK_NODE_LIST: draw_list(page, node, style, depth); break;
    case CMARK_NODE_THEMATIC_BREAK: canvas_fill(page, 0, page->y++, page->width, STYLE_FAINT, L'─'); break;
    case CMARK_NODE_LINK:
        draw_children(page, node, style, depth);
        canvas_flow(page, STYLE_FAINT, " (%s)", cmark_node_get_url(node));
        break;
    default: draw_children(page, node, style, depth);
    }
}

static void draw_children(struct canvas *page, cmark_node *parent, int style, int depth)
{
    for (cmark_node *node = cmark_node_first_child(parent); node && depth < DEEPEST;
         node = cmark_node_next(node)) {
        const bool is_block = cmark_node_get_type(node) <= CMARK_NODE_LAST_BLOCK;
        if (is_block && cmark_node_previous(node) && cmark_node_get_type(parent) != CMARK_NODE_ITEM)
            canvas_gap(page);
        draw_node(page, node, style, depth + 1);
        if (is_block)
            canvas_end_line(page);
    }
}

void markdown_draw(struct canvas *page, const char *markdown)
{
    cmark_node *document = cmark_parse_document(markdown, strlen(markdown), CMARK_OPT_DEFAULT);

    draw_children(page, document, STYLE_PLAIN, 0);
    cmark_node_free(document);
}

void markdown_draw_line(struct canvas *page, int style, const char *text)
{
    for (bool is_code = false; *text; is_code = !is_code) {
        const int length = (int)strcspn(text, "`");
        canvas_flow(page, is_code ? style | STYLE_CODE : style, "%.*s", length, text);
        text += length + (text[length] == '`');
    }
    canvas_end_line(page);
}
