#include "base/table.h"

#include <csv.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

/* Commas come last, since they also serve as decimal marks. */
static const char SEPARATORS[] = "\t;,";

struct reading {
    struct table *table;
    struct table_row row;
    int line;
};

static void free_row(struct table_row *row)
{
    for (size_t i = 0; i < row->cell_count; i++)
        free(row->cells[i]);
    free(row->cells);
}

static void on_cell(void *text, size_t length, void *context)
{
    struct reading *reading = context;

    if (reading->row.cell_count == 0)
        reading->row.line = reading->line;
    *APPEND(reading->row.cells, reading->row.cell_count) = strndup(length ? text : "", length);
}

static void on_row(int terminator, void *context)
{
    struct reading *reading = context;
    bool is_blank = true;

    (void)terminator;
    for (size_t i = 0; i < reading->row.cell_count; i++)
        is_blank = is_blank && !reading->row.cells[i][0];
    if (is_blank)
        free_row(&reading->row);
    else
        *APPEND(reading->table->rows, reading->table->row_count) = reading->row;
    reading->row = (struct table_row){ 0 };
}

static struct table *split(const char *path, const char *text, char separator, struct error *err)
{
    struct reading reading = { .table = allocate(1, sizeof(struct table)) };
    struct csv_parser parser;

    *reading.table = (struct table){ .path = text_format("%s", path), .separator = separator };
    csv_init(&parser, CSV_STRICT_FINI);
    csv_set_delim(&parser, separator);
    /* A line at a time, because libcsv does not count them. */
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        length += text_starts_with(text + length, "\r\n") ? 2 : text[length] != '\0';
        reading.line++;
        csv_parse(&parser, text, length, on_cell, on_row, &reading);
        text += length;
    }
    parser.options |= CSV_STRICT; /* Stray quotes inside a cell pass; one left open at the end does not. */
    const bool complete = csv_fini(&parser, on_cell, on_row, &reading) == 0;
    csv_free(&parser);
    if (complete)
        return reading.table;
    const size_t kept = reading.table->row_count;
    fail(err, "%s:%d: a quotation mark opens and never closes", path,
         kept ? reading.table->rows[kept - 1].line + 1 : 1);
    free_row(&reading.row);
    table_free(reading.table);
    return NULL;
}

static int find_cell(const struct table_row *row, const char *name)
{
    for (size_t i = 0; i < row->cell_count; i++)
        if (strcasecmp(row->cells[i], name) == 0)
            return (int)i;
    return -1;
}

/* Keeps in *nearest the most names that any row so far has held, and in *err what that row lacks. */
static bool find_header(struct table *table, const char *const *required, int *nearest, struct error *err)
{
    for (size_t i = 0; i < table->row_count; i++) {
        const char *missing = NULL;
        int held = 0;
        for (const char *const *name = required; *name; name++) {
            if (find_cell(&table->rows[i], *name) >= 0)
                held++;
            else if (!missing)
                missing = *name;
        }
        if (!missing) {
            table->first = i + 1;
            return true;
        }
        if (held > *nearest) {
            *nearest = held;
            fail(err, "%s:%d: the header has no column named \"%s\"", table->path, table->rows[i].line,
                 missing);
        }
    }
    return false;
}

static bool last_row_is_split(const struct table *table)
{
    return table->row_count > 0 && table->rows[table->row_count - 1].cell_count > 1;
}

struct table *table_read(const char *path, const char *const *required, struct error *err)
{
    char *text = file_read_text(path, DATA_FILE_LIMIT, err);
    struct table *table = NULL;
    int nearest = -1;

    if (text)
        fail(err, "%s is empty", path);
    for (const char *separator = SEPARATORS; text && *separator && !table; separator++) {
        const bool is_last_choice = !separator[1];
        if (!is_last_choice && !strchr(text, *separator))
            continue;
        table = split(path, text, *separator, err);
        if (table && !(required ? find_header(table, required, &nearest, err)
                                : last_row_is_split(table) || (is_last_choice && table->row_count > 0))) {
            table_free(table);
            table = NULL;
        }
    }
    free(text);
    return table;
}

void table_free(struct table *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < table->row_count; i++)
        free_row(&table->rows[i]);
    free(table->rows);
    free(table->path);
    free(table);
}

int table_column(const struct table *table, const char *name)
{
    return table->first ? find_cell(&table->rows[table->first - 1], name) : -1;
}

const char *table_cell(const struct table *table, size_t row, int column)
{
    return column >= 0 && (size_t)column < table->rows[row].cell_count ? table->rows[row].cells[column] : "";
}

bool table_number(const struct table *table, size_t row, int column, double *number, struct error *err)
{
    const char *cell = table_cell(table, row, column);

    return text_number(cell, number) ||
           fail(err, "%s:%d: column %d should hold a finite number, not \"%.40s\"", table->path,
                table->rows[row].line, column + 1, cell);
}
