/* matmul.h - c = a b on the CPU, and the check of a product made elsewhere. */
#ifndef WARPLAB_MATMUL_H
#define WARPLAB_MATMUL_H
#include "base/json.h"

/* a is m x k, b is k x n and c is m x n, each stored row by row. */
struct product {
    const float *a, *b;
    float *c;
    size_t m, n, k;
};

void matmul_cpu(const struct product *product, bool is_parallel);

/* A verdict, which the caller owns. Its figure `error` is |c - ab| / |ab| over a sample of rows. */
json_t *matmul_check(const struct product *product, uint64_t seed);
#endif
