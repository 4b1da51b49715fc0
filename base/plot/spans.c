/* Bars, stacks and timelines. */
#include <math.h>

#include "base/plot/columns.h"
#include "base/plot/draft.h"

static bool has_failed(const json_t *row)
{
    const char *status = get_text(row, "status");

    return status[0] && !text_equal(status, "ok") && !text_equal(status, "unchecked");
}

static size_t add_lane(struct plot *plot, const char *name)
{
    *APPEND(plot->y.names, plot->y.name_count) = name;
    return plot->y.name_count - 1;
}

static void add_bars(struct draft *draft, const json_t *row, const char *name)
{
    struct plot *plot = draft->plot;
    double value;

    for (size_t i = 0; i < draft_column_count(draft); i++) {
        const char *column = draft_column(draft, i);
        if (!column_number(row, column, &value) && !(i == 0 && has_failed(row)))
            continue;
        struct mark *mark = draft_add_mark(draft, row, column, draft_series_name(draft, row, column));
        mark->x = value;
        mark->y = (double)add_lane(plot, name);
        if (get_flag(draft->request, "speedup") && value > 0 && plot->mark_count > 1 && plot->marks[0].x > 0)
            mark->caption =
                KEEP(plot, "%s  %s×", mark->caption, figure_of(plot->marks[0].x / value, UNIT_NONE).text);
        name = "";
    }
}

static void add_stack(struct draft *draft, const json_t *row, const char *name)
{
    struct plot *plot = draft->plot;
    const size_t first = plot->mark_count;
    double sum = 0, value;

    for (size_t i = 0; i < draft_column_count(draft); i++) {
        const char *column = draft_column(draft, i);
        if (!column_number(row, column, &value))
            continue;
        struct mark *mark = draft_add_mark(draft, row, column, draft_label(draft, column));
        mark->from = sum;
        mark->x = sum += value;
        mark->y = (double)plot->y.name_count;
        mark->caption = NULL;
    }
    if (plot->mark_count == first)
        return;
    add_lane(plot, name);
    plot->marks[plot->mark_count - 1].caption =
        KEEP(plot, "%s%s", column_is_modelled(row, draft_column(draft, 0)) ? "~" : "",
             figure_of(sum, plot->x.unit).text);
}

static void add_timeline(struct draft *draft, const json_t *row, const char *name)
{
    struct plot *plot = draft->plot;
    const json_t *spans = json_object_get(row, "timeline"), *span;
    const char *tilde = column_is_modelled(row, "total_ms") ? "~" : "";
    const size_t first = plot->y.name_count;
    struct axis streams = { 0 };
    struct mark *mark = NULL;
    size_t i;

    json_array_foreach (spans, i, span) {
        const char *stream = KEEP(plot, "stream %d", (int)get_integer(span, "stream"));
        const char *kind = draft_label(draft, KEEP(plot, "%s_ms", get_text(span, "kind")));
        mark = draft_add_mark(draft, row, "total_ms", kind);
        mark->y = (double)(first + axis_find_name(&streams, stream));
        mark->from = get_number(span, "start_ms");
        mark->x = mark->from + get_number(span, "ms");
        mark->reading =
            KEEP(plot, "%s, %s: %s from %s%s for %s%s", name, stream, kind, tilde,
                 figure_of(mark->from, UNIT_MS).text, tilde, figure_of(get_number(span, "ms"), UNIT_MS).text);
        mark->caption = i + 1 == json_array_size(spans) ? mark->caption : NULL;
    }
    for (i = 0; i < streams.name_count; i++)
        add_lane(plot, streams.name_count == 1 ? name
                       : i                     ? streams.names[i]
                                               : KEEP(plot, "%s, %s", name, streams.names[i]));
    free(streams.names);
}

/* Rows of one name stay together, in whatever order they came. */
void draft_spans(struct draft *draft)
{
    const char *kind = get_text(draft->request, "kind");
    void (*const add)(struct draft *, const json_t *, const char *) = text_equal(kind, "stack") ? add_stack
                                                                      : text_equal(kind, "timeline")
                                                                          ? add_timeline
                                                                          : add_bars;
    struct plot *plot = draft->plot;
    const size_t count = json_array_size(draft->rows);
    size_t *groups = allocate(count, sizeof *groups);
    struct axis names = { 0 };

    for (size_t i = 0; i < count; i++)
        groups[i] = axis_find_name(&names, draft_words(draft, json_array_get(draft->rows, i), "x"));
    for (size_t group = 0; group < names.name_count; group++) {
        const size_t first = plot->y.name_count;
        for (size_t i = 0; i < count; i++)
            if (groups[i] == group)
                add(draft, json_array_get(draft->rows, i),
                    plot->y.name_count == first ? names.names[group] : "");
    }
    free(names.names);
    free(groups);

    double least = INFINITY, most = 0;
    for (const struct mark *mark = plot->marks; mark < plot->marks + plot->mark_count; mark++) {
        least = mark->x == 0 ? least : MIN(least, mark->x);
        most = MAX(most, mark->x);
    }
    axis_fit(&plot->x, isinf(least) ? 0 : least, most);
}
