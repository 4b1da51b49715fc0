/* Matrix multiply, stage 6: move four floats at a time, and fetch the next tiles during the arithmetic.
 *
 * Before   Stage 5 spends an instruction on every float it moves, and does nothing while a tile arrives.
 * Change   Every load is a float4, for which a's tile is stored transposed. There are two of each tile: the
 *          next pair is on its way from global memory while this pair is multiplied.
 * Predict  Stage 5 needs two barriers for each step along k. Why is one enough here?
 * Launch   BLOCK_X x BLOCK_Y threads with 8 x 8 entries of c each. The plan defines the block.
 * Check    warplab run matmul --stage registers,vectorised --size 4096
 */
#include "quads.cuh"

#ifndef BLOCK_X
#define BLOCK_X 16
#define BLOCK_Y 16
#endif

enum { PATCH = 8, TILE_M = BLOCK_Y * PATCH, TILE_N = BLOCK_X * PATCH, TILE_K = 8 };
enum { THREADS = BLOCK_X * BLOCK_Y, RESIDENT = 512 / THREADS }; /* Leaves each thread 128 registers. */
enum { A_QUADS = TILE_M * TILE_K / 4 / THREADS, B_QUADS = TILE_K * TILE_N / 4 / THREADS };
enum { PAD = 4 }; /* Spreads the transposing stores over the banks, and keeps rows aligned for float4. */

struct __align__(16) Tiles
{
    float a[TILE_K][TILE_M + PAD];
    float b[TILE_K][TILE_N];
};

/* One thread's share of the next tiles, on its way from global to shared memory. */
struct Share {
    float4 a[A_QUADS], b[B_QUADS];
};

/* Where in a tile of this width the thread's i-th quad lies. */
__device__ int2 quad_place(int i, int width)
{
    const unsigned first = 4 * (i * THREADS + threadIdx.y * BLOCK_X + threadIdx.x);

    return make_int2(first % width, first / width);
}

__device__ Share fetch(const float *a, const float *b, int m, int n, int k, int start)
{
    Share share;

    for (int i = 0; i < A_QUADS; i++) {
        const int2 at = quad_place(i, TILE_K);
        share.a[i] = load_quad(a, m, k, blockIdx.y * TILE_M + at.y, start + at.x);
    }
    for (int i = 0; i < B_QUADS; i++) {
        const int2 at = quad_place(i, TILE_N);
        share.b[i] = load_quad(b, k, n, start + at.y, blockIdx.x * TILE_N + at.x);
    }
    return share;
}

__device__ void stash(Tiles &tiles, const Share &share)
{
    for (int i = 0; i < A_QUADS; i++) {
        const int2 at = quad_place(i, TILE_K);
        tiles.a[at.x + 0][at.y] = share.a[i].x;
        tiles.a[at.x + 1][at.y] = share.a[i].y;
        tiles.a[at.x + 2][at.y] = share.a[i].z;
        tiles.a[at.x + 3][at.y] = share.a[i].w;
    }
    for (int i = 0; i < B_QUADS; i++) {
        const int2 at = quad_place(i, TILE_N);
        *reinterpret_cast<float4 *>(&tiles.b[at.y][at.x]) = share.b[i];
    }
}

/* A thread's 8 rows, and its 8 columns, are two runs of 4 that lie half a tile apart. That way
 * neighbouring threads read neighbouring quads, with no bank conflict. */
__device__ void multiply(float (&sums)[PATCH][PATCH], const Tiles &tiles)
{
#pragma unroll
    for (int i = 0; i < TILE_K; i++) {
        __align__(16) float a[PATCH], b[PATCH];
        for (int half = 0; half < 2; half++) {
            reinterpret_cast<float4 *>(a)[half] =
                reinterpret_cast<const float4 *>(tiles.a[i])[half * BLOCK_Y + threadIdx.y];
            reinterpret_cast<float4 *>(b)[half] =
                reinterpret_cast<const float4 *>(tiles.b[i])[half * BLOCK_X + threadIdx.x];
        }
        for (int y = 0; y < PATCH; y++)
            for (int x = 0; x < PATCH; x++)
                sums[y][x] += a[y] * b[x];
    }
}

__global__ void __launch_bounds__(THREADS, RESIDENT)
    matmul_vectorised(float *c, const float *a, const float *b, int m, int n, int k)
{
    __shared__ Tiles tiles[2];
    float sums[PATCH][PATCH] = {};

    Share share = fetch(a, b, m, n, k, 0);
    for (int start = 0, turn = 0; start < k; start += TILE_K, turn ^= 1) {
        stash(tiles[turn], share);
        __syncthreads();
        share = fetch(a, b, m, n, k, start + TILE_K); /* Nothing waits for it until the next stash. */
        multiply(sums, tiles[turn]);
    }
#pragma unroll
    for (int y = 0; y < PATCH; y++) {
        const int row = blockIdx.y * TILE_M + y / 4 * (TILE_M / 2) + 4 * threadIdx.y + y % 4;
        for (int half = 0; half < 2; half++)
            store_quad(c, m, n, row, blockIdx.x * TILE_N + half * (TILE_N / 2) + 4 * threadIdx.x,
                       &sums[y][4 * half]);
    }
}
