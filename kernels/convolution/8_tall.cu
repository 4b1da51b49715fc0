/* Convolution, stage 8: a large filter at the speed of the multipliers.
 *
 * Before   A large filter is bound in compute, so every instruction of stage 6 that is not a multiply-add
 *          is time lost: reading shared memory, fetching weights, and working out where to load from.
 * Change   The patch is up to 32 tall, the tile is filled with vectors, and the weights are stored in the
 *          order in which they are used.
 * Predict  With 15 x 15 weights, a turn of the loop has 46 reads. How many multiply-adds has it?
 * Launch   As stage 6.
 * Check    warplab run convolution --stage registers,tall --set filter=disc:15
 */
#include "slide.cuh"
#include "vectors.cuh"

enum { TILE_WIDTH = MARGIN + BLOCK_X + MARGIN, TILE_HEIGHT = BLOCK_Y * PATCH + 2 * RADIUS_Y };
enum { THREADS = BLOCK_X * BLOCK_Y };

/* Column by column. A spare float aligns each, so that one instruction fetches two weights. */
__constant__ __align__(8) float weights[FILTER_WIDTH][FILTER_HEIGHT + 1];

/* A thread keeps to one column of vectors, so it clamps x only once. */
__device__ inline void load_tile(float (*tile)[TILE_WIDTH], const float *in, int width, int height, int left,
                                 int top)
{
    constexpr int ACROSS = TILE_WIDTH / VECTOR < THREADS ? TILE_WIDTH / VECTOR : THREADS;
    constexpr int DOWN = THREADS / ACROSS;
    const unsigned thread = threadIdx.y * BLOCK_X + threadIdx.x;

    if (thread >= ACROSS * DOWN)
        return;
    for (int column = thread % ACROSS * VECTOR; column < TILE_WIDTH; column += ACROSS * VECTOR) {
#pragma unroll
        for (int start = 0; start < TILE_HEIGHT; start += DOWN) {
            const int row = start + thread / ACROSS;
            if (row < TILE_HEIGHT)
                reinterpret_cast<Vector &>(tile[row][column]) =
                    vector_at(in, width, height, left + column, top + row);
        }
    }
}

__global__ void __launch_bounds__(THREADS)
    convolve_tall(float *__restrict__ out, const float *__restrict__ in, int width, int height, int top)
{
    __shared__ __align__(16) float tile[TILE_HEIGHT][TILE_WIDTH];
    const int tx = threadIdx.x, ty = threadIdx.y * PATCH;
    const int block_x = blockIdx.x * BLOCK_X, block_y = top + blockIdx.y * BLOCK_Y * PATCH;
    const int x = block_x + tx, y = block_y + ty;

    load_tile(tile, in, width, height, block_x - MARGIN, block_y - RADIUS_Y);
    __syncthreads(); /* The tile is whole before anyone reads it. */

    if (x >= width || y >= height)
        return;
    float sums[PATCH] = {};
#pragma unroll 1 /* One column's instructions fit the instruction cache, and the whole filter's may not. */
    for (int column = 0; column < FILTER_WIDTH; column++) {
        float pixels[PATCH + 2 * RADIUS_Y];
#pragma unroll
        for (int i = 0; i < PATCH + 2 * RADIUS_Y; i++)
            pixels[i] = tile[ty + i][MARGIN - RADIUS_X + tx + column];
        slide<FILTER_HEIGHT>(sums, pixels, weights[column]);
    }
#pragma unroll
    for (int i = 0; i < PATCH; i++)
        if (y + i < height)
            out[unsigned((y + i) * width + x)] = sums[i];
}
