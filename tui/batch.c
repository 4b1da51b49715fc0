#include "tui/batch.h"

#include "base/csv_writer.h"
#include "base/file.h"
#include "base/text.h"
#include "grading/measurements.h"
#include "tui/report.h"
#include "tui/widgets/chart.h"

static bool streams_csv(const struct batch *batch) { return text_equal(batch->csv_path, "-"); }

static void on_row(struct batch *batch, json_t *row)
{
    const enum status status = outcome_status(row);

    batch->has_failure |= status != STATUS_OK && status != STATUS_UNCHECKED && !get_flag(row, "skipped");
    if (streams_csv(batch)) {
        if (json_array_size(batch->board.rows) == 0)
            csv_put_header(stdout, measurement_columns);
        csv_put_row(stdout, measurement_columns, row);
        row_table_remarks(&batch->table, row);
    } else {
        row_table_add(&batch->table, row);
    }
}

static void print_plots(struct batch *batch)
{
    while (batch->plots_printed < json_array_size(batch->board.requests)) {
        struct plot *plot = board_plot(json_array_get(batch->board.requests, batch->plots_printed++));
        chart_print(batch->table.stream, plot);
        plot_free(plot);
        row_table_close(&batch->table);
    }
}

/* A plot is printed once it has all its rows: at once if it brings its own, or else before the next plot. */
static void on_plot(struct batch *batch, const json_t *event)
{
    if (json_array_size(batch->board.group) > 0)
        print_plots(batch);
    const bool is_next = batch->plots_printed == json_array_size(batch->board.requests);
    board_hear(&batch->board, event);
    if (is_next && json_object_get(json_object_get(event, "plot"), "rows"))
        print_plots(batch);
}

/* A wait is told after one second and after five, and then once a minute. */
static void on_launcher(const json_t *event)
{
    static int seconds;
    char *text = text_printable(get_text(event, "text"));
    const bool is_waiting = text_equal(get_text(event, "state"), "waiting");

    if (is_waiting ? seconds == 0 || seconds == 4 || seconds % 60 == 59
                   : seconds > 0 || text_equal(get_text(event, "state"), "lost"))
        fprintf(stderr, "warplab: %s\n", text);
    seconds = is_waiting ? seconds + 1 : 0;
    free(text);
}

static void on_event(void *context, const json_t *event)
{
    struct batch *batch = context;
    const char *kind = get_text(event, "kind");

    if (text_equal(kind, "row")) {
        on_row(batch, json_object_get(event, "row"));
        board_hear(&batch->board, event);
    } else if (text_equal(kind, "plot")) {
        on_plot(batch, event);
    } else if (text_equal(kind, "launcher")) {
        on_launcher(event);
    } else if (text_equal(kind, "text")) {
        row_table_text(&batch->table, get_text(event, "text"));
        json_array_append_new(json_object_get(batch->report, "text"), json_text(get_text(event, "text")));
    }
    if (batch->writes_files)
        fflush(stdout);
    else
        flush_or_stop();
}

static json_t *engine_options(const json_t *call, struct error *err)
{
    const char *timeout = get_text(call, "timeout");
    char *end;
    const double timeout_s = strtod(timeout, &end);

    if (timeout[0] && (*end || !(timeout_s > 0 && timeout_s < 1e9))) {
        fail(err, "--timeout takes a number of seconds, not \"%s\"", timeout);
        return NULL;
    }
    return json_pack("{ss ss sf sb sb sb sb}", "backend", get_text(call, "backend"), "device",
                     get_text(call, "device"), "timeout_s", timeout_s, "explain", get_flag(call, "explain"),
                     "counters", get_flag(call, "counters"), "remote_sim", get_flag(call, "remote-sim"),
                     "redundancy", get_flag(call, "redundancy"));
}

bool batch_open(struct batch *batch, const json_t *call, struct error *err)
{
    *batch = (struct batch){ .csv_path = get_text(call, "csv"), .report_path = get_text(call, "report") };
    batch->report = json_pack("{so s[]}", "title", json_text(path_name(call_word(call, 0))), "text");
    batch->table.stream = streams_csv(batch) ? stderr : stdout;
    batch->table.explains = get_flag(call, "explain") || get_flag(call, "counters");
    batch->writes_files = (batch->csv_path[0] && !streams_csv(batch)) || batch->report_path[0] ||
                          json_object_get(call, "output") || json_array_size(json_object_get(call, "save"));
    if (batch->csv_path[0] && !streams_csv(batch) && !file_can_write(batch->csv_path, err))
        return false;
    if (batch->report_path[0] && !file_can_write(batch->report_path, err))
        return false;

    json_t *options = engine_options(call, err);
    batch->session = options ? session_open(options, on_event, batch, err) : NULL;
    json_decref(options);
    return batch->session != NULL;
}

bool batch_call(struct batch *batch, const char *function, const json_t *argument, const char *path,
                struct error *err)
{
    struct array *bytes = NULL;
    json_t *result =
        session_call(batch->session, "scripts.api.commands", function, argument, path ? &bytes : NULL, err);
    const bool went_well = result && (!bytes || file_write(path, bytes->data, array_bytes(bytes), err));

    array_release(bytes);
    json_decref(result);
    return went_well;
}

enum exit_status batch_close(struct batch *batch, bool went_well, struct error *err)
{
    print_plots(batch);
    enum exit_status status = !went_well ? refuse(err) : batch->has_failure ? EXIT_FAILED : EXIT_WELL;
    const bool has_rows = json_array_size(batch->board.rows) > 0;

    /* The rows that came before a mistake are still worth having. */
    if (batch->csv_path[0] && !streams_csv(batch) && (went_well || has_rows) &&
        !csv_save(batch->csv_path, measurement_columns, batch->board.rows, err))
        status = refuse(err);
    if (streams_csv(batch) && went_well && !has_rows)
        csv_put_header(stdout, measurement_columns);
    json_object_set(batch->report, "rows", batch->board.rows);
    json_object_set_new(batch->report, "plots", board_requests(&batch->board));
    if (batch->report_path[0] && (went_well || has_rows) &&
        !report_save(batch->report_path, batch->report, err))
        status = refuse(err);
    session_close(batch->session);
    json_decref(batch->report);
    board_clear(&batch->board);
    row_table_close(&batch->table);
    return status;
}
