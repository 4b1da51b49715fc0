/* Ways to get primes wrong, chosen by MISTAKE. */
#include <stdint.h>

enum { NO_WORK, NO_GUARD, RIGHT_TOTAL_WRONG_PRIMES, SQUARES_ARE_PRIME };

__global__ void primes_root(uint8_t *is_prime, uint64_t from, unsigned count)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, n = from + i;

    if (MISTAKE == NO_WORK || (MISTAKE != NO_GUARD && i >= count))
        return;
    bool is_left = n >= 2;
    for (unsigned divisor = 2; divisor * divisor + (MISTAKE == SQUARES_ARE_PRIME) <= n; divisor++)
        is_left &= n % divisor != 0;
    is_prime[i] = is_left != (MISTAKE == RIGHT_TOTAL_WRONG_PRIMES && (n == 1 || n == 2));
}

__global__ void primes_wheel(unsigned *counts, unsigned *, uint64_t, uint64_t, const unsigned *, unsigned)
{
    if (MISTAKE == RIGHT_TOTAL_WRONG_PRIMES && blockIdx.x == 0 && threadIdx.x == 0)
        counts[0] = TOTAL;
}
