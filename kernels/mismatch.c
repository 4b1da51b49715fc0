#include "kernels/mismatch.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { HAS_RIGHT = 1, HAS_WRONG = 2 };
static const char MAP_MARKS[] = " .#+";

/* Rows arrive in any order, and the earliest differences are the ones kept. */
static void keep(struct mismatch *mismatch, struct difference difference)
{
    size_t place = MIN(mismatch->wrong, DIFFERENCES_KEPT);

    mismatch->wrong++;
    while (place > 0 && mismatch->first[place - 1].row > difference.row)
        place--;
    if (place == DIFFERENCES_KEPT)
        return;
    memmove(&mismatch->first[place + 1], &mismatch->first[place],
            (DIFFERENCES_KEPT - 1 - place) * sizeof difference);
    mismatch->first[place] = difference;
}

/* Only an input that holds infinities or NaN can make one the right answer. */
static bool agrees(double found, double expected, double tolerance)
{
    if (isfinite(expected))
        return fabs(found - expected) <= tolerance;
    return found == expected || (isnan(found) && isnan(expected));
}

void mismatch_compare_row(struct mismatch *mismatch, size_t row, const float *found, const double *expected,
                          const double *tolerance)
{
    const size_t cells = MIN(mismatch->columns, MAP_COLUMNS);
    unsigned char *map_row = mismatch->map[row * MIN(mismatch->rows, MAP_ROWS) / mismatch->rows];

    for (size_t cell = 0, column = 0; cell < cells; cell++) {
        const size_t end = (cell + 1) * mismatch->columns / cells;
        unsigned char seen = 0;
        for (; column < end; column++) {
            const bool is_right = agrees(found[column], expected[column], tolerance[column]);
            seen |= is_right ? HAS_RIGHT : HAS_WRONG;
            if (!is_right)
                keep(mismatch, (struct difference){ row, column, found[column], expected[column], false });
        }
        map_row[cell] |= seen;
    }
    mismatch->checked += mismatch->columns;
}

void mismatch_note(struct mismatch *mismatch, struct difference entry, bool is_right)
{
    const size_t row = entry.row * MIN(mismatch->rows, MAP_ROWS) / mismatch->rows;
    const size_t column = entry.column * MIN(mismatch->columns, MAP_COLUMNS) / mismatch->columns;

    mismatch->map[row][column] |= is_right ? HAS_RIGHT : HAS_WRONG;
    mismatch->checked++;
    if (!is_right)
        keep(mismatch, entry);
}

static json_t *draw_map(const struct mismatch *mismatch)
{
    json_t *map = json_array();

    for (size_t row = 0; row < MIN(mismatch->rows, MAP_ROWS); row++) {
        char marks[MAP_COLUMNS + 1] = "";
        for (size_t column = 0; column < MIN(mismatch->columns, MAP_COLUMNS); column++)
            marks[column] = MAP_MARKS[mismatch->map[row][column]];
        json_array_append_new(map, json_string(marks));
    }
    return map;
}

static json_t *describe(const struct mismatch *mismatch, const struct difference *difference)
{
    char row[32] = "";

    if (mismatch->rows > 1)
        snprintf(row, sizeof row, "[%zu]", difference->row);
    if (isnan(difference->found))
        return json_sprintf("%s%s[%zu] is NaN or was never written, and should be %.9g", mismatch->name, row,
                            difference->column, difference->expected);
    if (difference->is_poison)
        return json_sprintf("%s%s[%zu] is %.10g, as if never written, and should be %.9g", mismatch->name,
                            row, difference->column, difference->found, difference->expected);
    return json_sprintf("%s%s[%zu] is %.9g and should be %.9g", mismatch->name, row, difference->column,
                        difference->found, difference->expected);
}

json_t *mismatch_verdict(const struct mismatch *mismatch)
{
    if (mismatch->wrong == 0)
        return json_pack("{sb}", "ok", true);

    json_t *differences = json_array();
    for (size_t i = 0; i < MIN(mismatch->wrong, DIFFERENCES_KEPT); i++)
        json_array_append_new(differences, describe(mismatch, &mismatch->first[i]));
    json_t *message =
        json_sprintf("%s (%zu of the %zu entries checked are wrong)",
                     json_string_value(json_array_get(differences, 0)), mismatch->wrong, mismatch->checked);
    return json_pack("{sb so so so}", "ok", false, "message", message, "differences", differences, "map",
                     draw_map(mismatch));
}
