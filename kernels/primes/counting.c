/* Legendre's way of counting primes, as a table. Let S(v) be how many of 2..v the sieve has left standing.
 * The prime p then crosses out S(v / p) - S(p - 1) more, and only the values v = n / k are ever asked for:
 * about 2 sqrt(n) of them. No number is looked at, so this shares no mistake with a sieve. */
#include "base/memory.h"
#include "base/vector.h"
#include "kernels/primes/primes.h"

struct survivors {
    uint64_t n;
    uint32_t root;
    uint32_t *up_to;      /* S(v), for v up to the root. */
    int64_t *up_to_share; /* S(n / k), for odd k up to the root, at k / 2. No even k is asked for. */
};

VECTORISED static void cross_out(struct survivors *table, uint32_t prime)
{
    const uint32_t *up_to = table->up_to, smaller_primes = up_to[prime - 1];
    const uint64_t share = table->n / prime;
    const uint32_t end = (uint32_t)(MIN(table->root, share / prime) + 1) / 2;
    const uint32_t end_of_large = MIN(end, (table->root / prime + 1) / 2);
    int64_t *up_to_share = table->up_to_share;

    for (uint32_t i = 0; i < end_of_large; i++)
        up_to_share[i] -= up_to_share[(2 * i + 1) * prime / 2] - smaller_primes;
#pragma omp simd
    for (int32_t i = (int32_t)end_of_large; i < (int32_t)end; i++) /* Exact, and quicker than in integers. */
        up_to_share[i] -= up_to[(int32_t)((double)share / (2 * i + 1))] - smaller_primes;
    for (uint32_t v = table->root; v >= (uint64_t)prime * prime; v--)
        table->up_to[v] -= up_to[v / prime] - smaller_primes;
}

uint64_t primes_count_up_to(uint64_t n)
{
    if (n < 2)
        return 0;
    struct survivors table = { .n = n, .root = whole_root(n) };
    table.up_to = allocate(table.root + 1, sizeof *table.up_to);
    table.up_to_share = allocate(table.root / 2 + 1, sizeof *table.up_to_share);

    /* With the even numbers gone, 2 stands in for 1. */
    for (uint32_t v = 2; v <= table.root; v++)
        table.up_to[v] = (v + 1) / 2;
    for (uint32_t k = 1; k <= table.root; k += 2)
        table.up_to_share[k / 2] = (int64_t)(n / k + 1) / 2;
    for (uint32_t candidate = 3; candidate <= table.root; candidate += 2)
        if (table.up_to[candidate] > table.up_to[candidate - 1])
            cross_out(&table, candidate);

    const uint64_t count = (uint64_t)table.up_to_share[0];
    free(table.up_to);
    free(table.up_to_share);
    return count;
}
