/* Redoes in plain float32 the entries that a split product could not vouch for. Ordinary data has none, or
 * one or two whose terms all but cancel. At worst it is all of them, for the price of stage 7 on top. */
#pragma once
#include "pipeline.cuh"

/* For each tile of c. Past MOST_LISTED, the whole tile is redone. */
enum { MOST_LISTED = 15 };
struct Doubts {
    int count;
    int places[MOST_LISTED];
};

__device__ inline int tiles_across(int n) { return (n + pipeline::TILE - 1) / pipeline::TILE; }

__device__ __noinline__ void doubt(Doubts *doubts, int n, int row, int column)
{
    Doubts &tile = doubts[row / pipeline::TILE * tiles_across(n) + column / pipeline::TILE];
    const int position = atomicAdd(&tile.count, 1);

    if (position < MOST_LISTED)
        tile.places[position] = row % pipeline::TILE * pipeline::TILE + column % pipeline::TILE;
}

/* Stores two neighbouring entries, the first in an even column. NaN stands for a doubt. */
__device__ inline void store_pair(float *c, Doubts *doubts, int m, int n, int row, int column, float first,
                                  float second)
{
    float *place = c + (size_t)row * n + column;

    if (row >= m || column >= n)
        return;
    if (n % 2 == 0) {
        *reinterpret_cast<float2 *>(place) = make_float2(first, second);
    } else {
        place[0] = first;
        if (column + 1 < n)
            place[1] = second;
    }
    if (isnan(first))
        doubt(doubts, n, row, column);
    if (isnan(second) && column + 1 < n)
        doubt(doubts, n, row, column + 1);
}

__device__ inline void redo_entry(float *c, const float *a, const float *b, int n, int k, int row, int column)
{
    __shared__ float warp_sums[pipeline::THREADS / 32];
    float sum = 0;

    for (int i = threadIdx.x; i < k; i += pipeline::THREADS)
        sum += a[(size_t)row * k + i] * b[(size_t)i * n + column];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < pipeline::THREADS / 32; warp++)
            sum += warp_sums[warp];
        c[(size_t)row * n + column] = sum;
    }
    __syncthreads();
}

__global__ void __launch_bounds__(pipeline::THREADS, 2)
    repair(float *c, const Doubts *doubts, const float *a, const float *b, int m, int n, int k)
{
    const Doubts &tile = doubts[blockIdx.x];
    const int top = blockIdx.x / tiles_across(n) * pipeline::TILE,
              left = blockIdx.x % tiles_across(n) * pipeline::TILE;

    if (tile.count > MOST_LISTED) {
        pipeline::multiply_tile<1>(c, a, b, m, n, k, top, left);
        return;
    }
    for (int i = 0; i < tile.count; i++)
        redo_entry(c, a, b, n, k, top + tile.places[i] / pipeline::TILE,
                   left + tile.places[i] % pipeline::TILE);
}
