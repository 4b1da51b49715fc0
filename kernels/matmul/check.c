/* A small product is redone whole in float64. For a large one that would dwarf the kernel, so a random
 * projection, c x against a (b x), points at the rows most likely to be wrong; those and a sample of the
 * others are then redone. Only redone entries are judged, so the projection raises no false alarm. */
#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/vector.h"
#include "datasets/random.h"
#include "kernels/matmul/matmul.h"
#include "kernels/mismatch.h"

enum { WHOLE_CHECK_LIMIT = 1 << 26, SUSPECT_ROWS = 4, SAMPLED_ROWS = MAP_ROWS, WORTH_THREADS = 1 << 22 };
enum row_choice { ROW_SKIPPED, ROW_SUSPECT, ROW_SAMPLED };

VECTORISED static double dot(const float *row, const double *vector, size_t count)
{
    double sum = 0;

#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += row[i] * vector[i];
    return sum;
}

VECTORISED static void add_scaled_row(double *restrict sums, double *restrict magnitudes, double scale,
                                      const float *row, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sums[i] += scale * row[i];
        magnitudes[i] += fabs(scale * row[i]);
    }
}

/* Each weight is divided by its column's size, so that a large column cannot drown a small one's error. */
static double *projection_weights(const struct product *product, uint64_t seed)
{
    double *weights = allocate(product->n, sizeof *weights), *sizes = allocate(product->n, sizeof *sizes);

    for (size_t i = 0; i < product->k; i++)
        add_scaled_row(weights, sizes, 1, product->b + i * product->n, product->n);
    for (size_t column = 0; column < product->n; column++)
        weights[column] = random_weight(seed, column) / (sizes[column] > 0 ? sizes[column] : 1);
    free(sizes);
    return weights;
}

static double *row_residuals(const struct product *product, uint64_t seed)
{
    double *x = projection_weights(product, seed), *bx = allocate(product->k, sizeof *bx);
    double *residuals = allocate(product->m, sizeof *residuals);

#pragma omp parallel for
    for (size_t i = 0; i < product->k; i++)
        bx[i] = dot(product->b + i * product->n, x, product->n);
#pragma omp parallel for
    for (size_t row = 0; row < product->m; row++) {
        const float *a = product->a + row * product->k;
        double size = DBL_MIN;
#pragma omp simd reduction(+ : size)
        for (size_t i = 0; i < product->k; i++)
            size += fabsf(a[i]);
        const double residual =
            fabs(dot(product->c + row * product->n, x, product->n) - dot(a, bx, product->k)) / size;
        residuals[row] = isnan(residual) ? INFINITY : residual;
    }
    free(bx);
    free(x);
    return residuals;
}

static void choose_rows(const struct product *product, uint64_t seed, enum row_choice *choices)
{
    double *residuals = row_residuals(product, seed);

    for (int i = 0; i < SUSPECT_ROWS; i++) {
        size_t worst = 0;
        for (size_t row = 1; row < product->m; row++)
            if (residuals[row] > residuals[worst])
                worst = row;
        choices[worst] = ROW_SUSPECT;
        residuals[worst] = -1;
    }
    for (int band = 0; band < SAMPLED_ROWS; band++)
        choices[(size_t)((band + random_unit(~seed, (uint64_t)band)) * (double)product->m / SAMPLED_ROWS) %
                product->m] = ROW_SAMPLED;
    free(residuals);
}

/* Rounding errors grow with the square root of the number of terms, and with the terms' own sizes. */
static void redo_row(const struct product *product, size_t row, double *expected, double *tolerance)
{
    const double share = FLT_EPSILON * (4 + sqrt((double)product->k));

    for (size_t i = 0; i < product->k; i++)
        add_scaled_row(expected, tolerance, product->a[row * product->k + i], product->b + i * product->n,
                       product->n);
    for (size_t column = 0; column < product->n; column++)
        tolerance[column] = tolerance[column] * share + FLT_MIN;
}

json_t *matmul_check(const struct product *product, uint64_t seed)
{
    const double terms = (double)product->m * (double)product->n * (double)product->k;
    struct mismatch mismatch = { .name = "c", .rows = product->m, .columns = product->n };
    enum row_choice *choices = allocate(product->m, sizeof *choices);
    size_t *rows = NULL, row_count = 0;
    double squared_error = 0, squared_size = DBL_MIN;

    if (terms > WHOLE_CHECK_LIMIT)
        choose_rows(product, seed, choices);
    for (size_t row = 0; row < product->m; row++)
        if (terms <= WHOLE_CHECK_LIMIT || choices[row] != ROW_SKIPPED)
            *APPEND(rows, row_count) = row;

#pragma omp parallel for ordered schedule(static, 1) if (terms > WORTH_THREADS)
    for (size_t i = 0; i < row_count; i++) {
        const float *found = product->c + rows[i] * product->n;
        double *expected = allocate(2 * product->n, sizeof *expected), *tolerance = expected + product->n;

        redo_row(product, rows[i], expected, tolerance);
#pragma omp ordered
        {
            mismatch_compare_row(&mismatch, rows[i], found, expected, tolerance);
            for (size_t column = 0; choices[rows[i]] != ROW_SUSPECT && column < product->n; column++) {
                squared_error += (found[column] - expected[column]) * (found[column] - expected[column]);
                squared_size += expected[column] * expected[column];
            }
        }
        free(expected);
    }
    json_t *verdict = mismatch_verdict(&mismatch);
    set_number(verdict, "error", sqrt(squared_error / squared_size));
    free(rows);
    free(choices);
    return verdict;
}
