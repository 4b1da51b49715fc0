/* Convolution, stage 6: each thread makes a column of outputs, in registers.
 *
 * Before   Stage 4 reads shared memory once for each multiplication, and stage 5 helps only some filters.
 * Change   A thread makes PATCH outputs, one below the other. It reads a column of pixels into registers,
 *          and uses each of them for up to FILTER_HEIGHT outputs. This works for any filter.
 * Predict  How many reads of shared memory does an output cost now? What stops PATCH from growing for ever?
 * Launch   Any block, one for each BLOCK_X x (BLOCK_Y * PATCH) pixels. The plan defines all three.
 * Check    warplab run convolution --stage shared,registers --set filter=disc:15
 */
#include "tile.cuh"

enum { TILE_WIDTH = BLOCK_X + 2 * RADIUS_X, TILE_HEIGHT = BLOCK_Y * PATCH + 2 * RADIUS_Y };

__constant__ float weights[FILTER_HEIGHT * FILTER_WIDTH];

__global__ void convolve_registers(float *out, const float *in, int width, int height, int top)
{
    __shared__ float tile[TILE_HEIGHT][TILE_WIDTH];
    const int tx = threadIdx.x, ty = threadIdx.y * PATCH;
    const int block_x = blockIdx.x * BLOCK_X, block_y = top + blockIdx.y * BLOCK_Y * PATCH;
    const int x = block_x + tx, y = block_y + ty;

    load_tile(tile, in, width, height, block_x - RADIUS_X, block_y - RADIUS_Y);
    __syncthreads(); /* The tile is whole before anyone reads it. */

    if (x >= width || y >= height)
        return;
    float sums[PATCH] = {};
    for (int column = 0; column < FILTER_WIDTH; column++) {
        /* An array stays in registers only if every index is a constant, hence the unrolling. */
        float pixels[PATCH + 2 * RADIUS_Y];
#pragma unroll
        for (int i = 0; i < PATCH + 2 * RADIUS_Y; i++)
            pixels[i] = tile[ty + i][tx + column];
#pragma unroll
        for (int row = 0; row < FILTER_HEIGHT; row++)
#pragma unroll
            for (int i = 0; i < PATCH; i++)
                sums[i] += weights[row * FILTER_WIDTH + column] * pixels[i + row];
    }
#pragma unroll
    for (int i = 0; i < PATCH; i++)
        if (y + i < height)
            out[(y + i) * width + x] = sums[i];
}
