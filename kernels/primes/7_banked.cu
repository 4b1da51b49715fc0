/* Primes, stage 7: give every lane a bank of its own.
 *
 * Before   In stage 6 a warp's atomics fall in random banks and queue there, the smallest primes need the
 *          most of them, and a whole warp divides for a large prime that then hits the segment twice.
 * Change   Transpose the wheel. A word's 32 bits go to the 32 banks, so each bank holds a column of numbers
 *          that lie 120 apart. In every column a prime's multiples lie `prime` bits apart, so 32 lanes that
 *          take a column each never conflict. Each size of prime then gets the method that suits it.
 * Predict  Which of the three methods makes the atomic conflicts that are left?
 * Launch   BLOCK threads in a row of whole warps, one block for each SEGMENT numbers, and SEGMENT / 30 bytes
 *          of dynamic shared memory. `wheel` may be null.
 * Check    warplab run primes --stage wheel,banked --size 1e9
 */
#include "columns.cuh"

#ifndef BLOCK
#define BLOCK 1024
#endif
#ifndef SEGMENT
#define SEGMENT (7 * STRETCH)
#endif
#ifndef TINY_PRIMES
#define TINY_PRIMES 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47 /* With no gaps, and all below 100. */
#endif
#ifndef MEDIUM_PRIMES
#define MEDIUM_PRIMES (5 * ROWS / 4) /* So many that the last still hits each column about three times. */
#endif

enum { WARPS = BLOCK / WARP, ROWS = SEGMENT / ROW_SPAN, COLUMN_BITS = ROWS * WARP };

template <unsigned... PRIMES> constexpr unsigned COUNT_OF = sizeof...(PRIMES);
const unsigned FIRST_MEDIUM = WHEEL_PRIMES + COUNT_OF<TINY_PRIMES>,
               FIRST_LARGE = FIRST_MEDIUM + MEDIUM_PRIMES;

/* A tiny prime hits nearly every word, so whole words are made in registers, by sliding a comb. */
template <unsigned PRIME> struct comb {
    unsigned phase; /* The lowest bit that it hits in the next word. */

    __device__ comb(uint64_t low, unsigned row, unsigned column)
    {
        constexpr unsigned backwards = PRIME - inverse(WORD_SPAN, PRIME);
        phase = ((unsigned)(low % PRIME) + row * ROW_SPAN + wheel_number(column)) * backwards % PRIME;
    }

    __device__ unsigned next_word()
    {
        constexpr unsigned teeth = every_nth_bit(PRIME), slide = WARPS * WARP % PRIME;
        const unsigned word = __funnelshift_lc(0, teeth, phase); /* A shift of 32 or more gives 0. */
        phase = wrap(phase - slide, PRIME);
        return word;
    }
};

template <typename... Combs> __device__ void stamp(Combs... combs)
{
    for (unsigned i = threadIdx.x; i < ROWS * WARP; i += BLOCK)
        crossed[i] = (combs.next_word() | ...);
}

template <unsigned... PRIMES> __device__ void cross_out_tiny(uint64_t low)
{
    stamp(comb<PRIMES>(low, threadIdx.x / WARP, threadIdx.x % WARP)...);
}

/* A warp takes one prime. Its multiples repeat every 120 * prime numbers, with one in each column, and the
 * segment starts `phase` numbers into that period. Each lane has another `factor` from the wheel's word. */
__device__ void cross_out_columns(unsigned prime, unsigned phase, unsigned factor)
{
    const unsigned first = wrap(prime * factor - phase, prime * WORD_SPAN);
    const unsigned column = wheel_bit(first) % WARP;
    unsigned place = wheel_bit(first) / WARP;

#pragma unroll 1
    for (; place + 3 * prime < COLUMN_BITS; place += 4 * prime)
        for (int i = 0; i < 4; i++)
            cross(column, place + i * prime);
#pragma unroll 1
    for (; place < COLUMN_BITS; place += prime)
        cross(column, place);
}

/* The lanes divide for 32 primes at once, and then go through them together. */
__device__ void cross_out_medium(uint64_t low, const unsigned *primes, unsigned end, unsigned root)
{
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const unsigned turn = lane % 2 ? WARPS - 1 - warp : warp; /* Dealt to and fro, to even out the work. */
    /* The shuffle changes nothing, but it stops the compiler working this out again for every prime. */
    const unsigned factor = __shfl_sync(ALL_LANES, wheel_number(lane), lane);

    for (unsigned first = FIRST_MEDIUM; first < end; first += BLOCK) {
        const unsigned k = first + lane * WARPS + turn, prime = k < end ? primes[k] : root + 1;
        const unsigned phase = modulo(low / TURN, prime * (WORD_SPAN / TURN)) * TURN;
        const unsigned wanted = __popc(__ballot_sync(ALL_LANES, prime <= root));

        for (unsigned i = 0; i < wanted; i++)
            cross_out_columns(__shfl_sync(ALL_LANES, prime, i), __shfl_sync(ALL_LANES, phase, i), factor);
    }
}

/* A large prime would miss most columns, so one thread takes it and steps from spoke to spoke. */
__device__ void cross_out_large(uint64_t low, unsigned prime)
{
    const unsigned SPOKE_GAPS = 0x26424246; /* From 1 to 7, from 7 to 11, ..., four bits each. */
    const unsigned turns_past = modulo(low / TURN, prime);
    const unsigned spoke = __fdividef(turns_past * SPOKES, prime); /* The first to hit, or the one before. */
    unsigned number = prime * wheel_number(spoke) - turns_past * TURN;
    unsigned gaps = __funnelshift_r(SPOKE_GAPS, SPOKE_GAPS, 4 * spoke);
    const auto step = [&] {
        number += prime * (gaps & 15);
        gaps = __funnelshift_r(gaps, gaps, 4);
    };

    if ((int)number < 0)
        step();
    for (; number < SEGMENT; step())
        cross(wheel_bit(number) % WARP, wheel_bit(number) / WARP);
}

/* To keep the loops simple, a prime crosses out all its multiples, itself included. This undoes that. */
__device__ void restore(uint64_t low, const unsigned *primes, unsigned prime_count)
{
    for (unsigned k = WHEEL_PRIMES + threadIdx.x; k < prime_count; k += BLOCK)
        if (primes[k] >= low && primes[k] < low + SEGMENT) {
            const unsigned bit = wheel_bit(primes[k] - low);
            uncross(bit % WARP, bit / WARP);
        }
}

__global__ void __launch_bounds__(BLOCK, 1)
    primes_banked(unsigned *counts, unsigned *wheel, uint64_t from, uint64_t to, const unsigned *primes,
                  unsigned prime_count)
{
    const uint64_t offset = (uint64_t)blockIdx.x * SEGMENT, low = origin(from) + offset;
    const unsigned root = sqrtf(low + SEGMENT) + 2; /* A prime too many does no harm. */

    cross_out_tiny<TINY_PRIMES>(low);
    __syncthreads();

    cross_out_medium(low, primes, min(FIRST_LARGE, prime_count), root);
    for (unsigned k = FIRST_LARGE + threadIdx.x; k < prime_count && primes[k] <= root; k += BLOCK)
        cross_out_large(low, primes[k]);
    __syncthreads();

    if (low <= primes[prime_count - 1]) {
        restore(low, primes, prime_count);
        __syncthreads();
    }
    count_columns<ROWS, WARPS>(counts, wheel, offset, from, to);
}
