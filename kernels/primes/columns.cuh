/* columns.cuh - a segment of the wheel, transposed. Bit c of the wheel's word w lies in column c, at place w:
 *
 *     column, and bank      0     1     2  ...    31
 *     place 0               1     7    11  ...   119   \
 *     place 1             121   127   131  ...   239    > row 0: 32 places make a word in each bank
 *     ...                                              /
 */
#pragma once
#include "wheel.cuh"

enum { ROW_SPAN = WARP * WORD_SPAN, ROWS_PER_STRETCH = STRETCH / ROW_SPAN };

extern __shared__ unsigned crossed[];

__device__ inline unsigned *word_at(unsigned column, unsigned place)
{
    return &crossed[place / WARP * WARP | column];
}

__device__ inline void cross(unsigned column, unsigned place)
{
    atomicOr(word_at(column, place), __funnelshift_l(0, 1, place)); /* 1 << place % 32 */
}

__device__ inline void uncross(unsigned column, unsigned place)
{
    atomicAnd(word_at(column, place), ~(1U << place % WARP));
}

/* Brings a difference that may have gone below 0 back to between 0 and the modulus. */
__device__ inline unsigned wrap(unsigned difference, unsigned modulus)
{
    return min(difference, difference + modulus);
}

/* For n below 2^40 and a divisor below 2^24, two 32-bit divisions cost far less than one of 64 bits. */
__device__ inline unsigned modulo(uint64_t n, unsigned divisor)
{
    return ((unsigned)(n >> 8) % divisor << 8 | (unsigned)n & 0xff) % divisor;
}

__device__ constexpr unsigned inverse(unsigned n, unsigned prime)
{
    unsigned factor = 1;
    while (n * factor % prime != 1)
        factor++;
    return factor;
}

__device__ constexpr unsigned every_nth_bit(unsigned n)
{
    unsigned bits = 0;
    for (unsigned bit = 0; bit < WARP; bit += n)
        bits |= 1U << bit;
    return bits;
}

/* Bit b of lane a's word becomes bit a of lane b's. */
__device__ inline unsigned transpose(unsigned word)
{
    unsigned mine = 0;

    for (unsigned bit = 0; bit < WARP; bit++) {
        const unsigned gathered = __ballot_sync(ALL_LANES, word >> bit & 1);
        mine = bit == threadIdx.x % WARP ? gathered : mine;
    }
    return mine;
}

/* A count does not mind the order of the bits, so a row is turned back only at an end of the range, or to
 * be written out. */
template <unsigned ROWS, unsigned WARPS>
__device__ void count_columns(unsigned *counts, unsigned *wheel, uint64_t offset, uint64_t from, uint64_t to)
{
    const uint64_t low = origin(from) + offset;
    const unsigned lane = threadIdx.x % WARP;
    const unsigned last_row = min((to - min(to, low)) / ROW_SPAN, (uint64_t)ROWS);
    unsigned found = primes_off_the_wheel(from, to);

    for (unsigned top = 0; top < ROWS; top += ROWS_PER_STRETCH, found = 0) {
        const unsigned end = min(min(top + ROWS_PER_STRETCH, ROWS), last_row + 1);
        for (unsigned row = top + threadIdx.x / WARP; row < end; row += WARPS) {
            unsigned left = ~crossed[row * WARP + lane];
            if (wheel || row == last_row || (row == 0 && offset == 0)) {
                const unsigned word = row * WARP + lane;
                left = transpose(left) & bits_in_range(low + word * WORD_SPAN, from, to);
                if (wheel && low + word * WORD_SPAN <= to)
                    wheel[offset / WORD_SPAN + word] = left;
            }
            found += __popc(left);
        }
        add_to_count(counts, offset + top * ROW_SPAN, found);
    }
}
