#include "base/plot/kinds.h"

#include <string.h>

#include "base/plot/columns.h"
#include "base/plot/plot.h"
#include "base/text.h"

/* Those of `columns` that tell the rows apart, or else the stage. */
static json_t *varying(const json_t *rows, const char *const *columns)
{
    json_t *list = json_array();

    for (; *columns; columns++)
        if (column_varies(rows, *columns))
            json_array_append_new(list, json_string(*columns));
    if (json_array_size(list) == 0)
        json_array_append_new(list, json_string("stage"));
    return list;
}
#define VARYING(rows, ...) varying(rows, (const char *const[]){ __VA_ARGS__, NULL })

static bool any_row_has(const json_t *rows, const char *column, const char *part)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_object_get(row, column) && strstr(get_text(row, column), part))
            return true;
    }
    return false;
}

/* Whether some stage ran with more than one block. */
static bool sweeps_blocks(const json_t *rows)
{
    for (size_t i = 1; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i), *before = json_array_get(rows, i - 1);
        if (text_equal(get_text(row, "stage"), get_text(before, "stage")) &&
            !text_equal(get_text(row, "block"), get_text(before, "block")))
            return true;
    }
    return false;
}

static json_t *stages(const json_t *rows)
{
    return json_pack("{ss ss so sb}", "kind", "bars", "title",
                     sweeps_blocks(rows) ? "Kernel time by stage, at its best block" : "Kernel time by stage",
                     "x", VARYING(rows, "family", "stage", "size", "device"), "speedup",
                     !column_varies(rows, "size"));
}

static json_t *blocks(const json_t *rows)
{
    json_t *request = json_pack("{ss ss so}", "title", "Kernel time by block size", "x", "block", "series",
                                VARYING(rows, "stage", "size", "device"));
    const bool is_one_stage = !column_varies(rows, "stage") && !column_varies(rows, "size");

    if (!any_row_has(rows, "block", "x"))
        json_object_update_new(
            request, json_pack("{ss ss ss}", "kind", "lines", "log", "xy", "x_label", "threads per block"));
    else
        json_object_update_new(request, json_pack("{ss sb}", "kind", "heat", "by_sides", is_one_stage));
    return request;
}

static json_t *scaling(const json_t *rows)
{
    return json_pack("{ss ss ss s[sss] so ss}", "kind", "lines", "title", "Time by problem size", "x", "size",
                     "y", "kernel_ms", "cpu_ms", "cpu_serial_ms", "series", VARYING(rows, "stage", "device"),
                     "log", "xy");
}

static json_t *copies(const json_t *rows)
{
    return json_pack("{ss ss so s[sss]}", "kind", "stack", "title", "Copies and kernel", "x",
                     VARYING(rows, "family", "stage", "size", "transfer", "device"), "y", "h2d_ms",
                     "kernel_ms", "d2h_ms");
}

static json_t *timeline(const json_t *rows)
{
    return json_pack("{ss ss so s[s]}", "kind", "timeline", "title", "Timeline of the streams", "x",
                     VARYING(rows, "stage", "size", "transfer"), "y", "total_ms");
}

static json_t *bandwidth(const json_t *rows)
{
    return json_pack("{ss ss ss s[ss] so ss ss}", "kind", "lines", "title", "Copy speed by size", "x",
                     "h2d_bytes", "y", "h2d_gbps", "d2h_gbps", "series", VARYING(rows, "stage", "transfer"),
                     "log", "x", "y_label", "GB/s");
}

static json_t *roofline(const json_t *rows)
{
    return json_pack("{ss ss ss s[s] so ss}", "kind", "roofline", "title", "Roofline", "x",
                     "arithmetic_intensity", "y", "gflops", "series", VARYING(rows, "family", "stage"), "log",
                     "xy");
}

static const struct {
    const char *name;
    json_t *(*make)(const json_t *rows);
} ready_made[] = {
    { "stages", stages },     { "blocks", blocks },       { "scaling", scaling },   { "copies", copies },
    { "timeline", timeline }, { "bandwidth", bandwidth }, { "roofline", roofline },
};

json_t *plot_complete_request(const json_t *request, const json_t *rows)
{
    json_t *whole =
        json_pack("{ss so ss}", "kind", "bars", "x",
                  VARYING(rows, "family", "stage", "size", "block", "transfer", "device"), "y", "kernel_ms");
    json_t *own = request ? json_copy((json_t *)request) : json_object();

    for (size_t i = 0; i < COUNT_OF(ready_made); i++) {
        if (text_equal(get_text(request, "kind"), ready_made[i].name)) {
            json_object_update_new(whole, ready_made[i].make(rows));
            json_object_del(own, "kind");
        }
    }
    json_object_update_new(whole, own);
    if (!json_is_array(json_object_get(whole, "y")))
        json_object_set_new(whole, "y", json_pack("[O]", json_object_get(whole, "y")));
    return whole;
}

json_t *plots_that_suit(const json_t *rows)
{
    const bool has_sizes = column_varies(rows, "size");
    const bool suits[COUNT_OF(ready_made)] = {
        true,
        sweeps_blocks(rows),
        has_sizes,
        true,
        true,
        has_sizes,
        any_row_has(rows, "arithmetic_intensity", ""),
    };
    json_t *requests = json_array();

    for (size_t i = 0; i < COUNT_OF(ready_made); i++)
        if (suits[i])
            json_array_append_new(requests, json_pack("{ss}", "kind", ready_made[i].name));
    return requests;
}
