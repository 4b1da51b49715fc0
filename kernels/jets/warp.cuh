/* warp.cuh - things that the 32 lanes of a warp do together. All of them must make the call. */
#ifndef WARPLAB_JETS_WARP_CUH
#define WARPLAB_JETS_WARP_CUH
#include <limits.h>

#include "physics.cuh"

enum : int { WARP = 32 };
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ inline int this_lane() { return threadIdx.x % WARP; }

__device__ inline unsigned least_in_warp(unsigned value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(ALL_LANES, value);
#else
    for (int mask = WARP / 2; mask > 0; mask /= 2)
        value = min(value, __shfl_xor_sync(ALL_LANES, value, mask));
    return value;
#endif
}

/* Distances are never negative, so their top 32 bits sort as they do, only more coarsely. */
__device__ inline int rank_of(step s) { return __double2hiint(s.distance); }

/* The lane with the earliest step. The top 32 bits nearly always settle it. */
__device__ inline int earliest_lane(step mine)
{
    bool is_in = rank_of(mine) == least_in_warp(rank_of(mine));
    unsigned lanes = __ballot_sync(ALL_LANES, is_in);

    if (lanes & (lanes - 1)) {
        const int tie_breaks[] = { __double2loint(mine.distance), mine.first, mine.second };
        for (const unsigned value : tie_breaks)
            is_in &= value == least_in_warp(is_in ? value : UINT_MAX);
        lanes = __ballot_sync(ALL_LANES, is_in);
    }
    return WARP - 1 - __clz(lanes);
}

/* Replaces each value by the sum of those before it. */
__device__ inline void sums_before_in_warp(int *values, int count)
{
    const int share = (count + WARP - 1) / WARP, begin = this_lane() * share, end = min(begin + share, count);
    int own = 0;

    for (int i = begin; i < end; i++)
        own += values[i];
    int sum = own;
    for (int gap = 1; gap < WARP; gap *= 2) {
        const int below = __shfl_up_sync(ALL_LANES, sum, gap);
        sum += this_lane() >= gap ? below : 0;
    }
    for (int i = end - 1; i >= begin; i--)
        values[i] = sum -= values[i];
}
#endif
