/* primesieve_peer FROM TO: prints the count, the threads, and the best time in ms that primesieve takes. */
#include <inttypes.h>
#include <primesieve.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"

enum { MOST_SAMPLES = 10, SAMPLING_MS = 500 };

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const uint64_t from = (uint64_t)strtod(argv[1], NULL), to = (uint64_t)strtod(argv[2], NULL);
    uint64_t count = 0;
    double best_ms = 0, spent_ms = 0;

    for (int sample = 0; sample < MOST_SAMPLES && spent_ms < SAMPLING_MS; sample++) {
        const double start_ms = clock_ms();
        count = primesieve_count_primes(from, to);
        const double ms = clock_ms() - start_ms;
        best_ms = sample == 0 || ms < best_ms ? ms : best_ms;
        spent_ms += ms;
    }
    printf("%" PRIu64 " %d %.4f\n", count, primesieve_get_num_threads(), best_ms);
    return 0;
}
