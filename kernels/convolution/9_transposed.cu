/* Convolution, stage 9: a filter that separates, at the speed of a copy.
 *
 * Before   Stage 5 needs few multiplications, but reads shared memory for each of them.
 * Change   Both passes run in registers, as stage 6 does. A thread filters a column of PATCH pixels, and then
 *          a run of a row. Shared memory only turns the tile round between the passes, and back for the
 *          stores to coalesce.
 * Predict  Each pixel is still read and written once. Up to how many taps does the time stay that of a copy?
 * Launch   THREADS threads in any shape, a multiple of 32; one block for each TILE_WIDTH x PATCH pixels.
 * Check    warplab run convolution --stage separable,transposed --set filter=gaussian:15
 */
#include "filter.cuh"
#include "slide.cuh"

/* The block has a thread for each column of the tile and its halo. Each row is then cut into equal runs. */
enum { RUNS = THREADS / PATCH, RUN = (THREADS - 2 * RADIUS_X) / RUNS, TILE_WIDTH = RUNS * RUN };

__constant__ float across[FILTER_WIDTH], down[FILTER_HEIGHT];

__global__ void __launch_bounds__(THREADS)
    convolve_transposed(float *__restrict__ out, const float *__restrict__ in, int width, int height, int top)
{
    __shared__ float tile[PATCH][THREADS + 1]; /* The spare float spreads a column over the banks. */
    const int thread = threadIdx.y * blockDim.x + threadIdx.x;
    const int x = blockIdx.x * TILE_WIDTH + thread, y = top + blockIdx.y * PATCH;

    float column[PATCH + 2 * RADIUS_Y], column_sums[PATCH] = {};
#pragma unroll
    for (int i = 0; i < PATCH + 2 * RADIUS_Y; i++)
        column[i] =
            in[unsigned(clamp_index(y - RADIUS_Y + i, height) * width + clamp_index(x - RADIUS_X, width))];
    slide<FILTER_HEIGHT>(column_sums, column, down);
#pragma unroll
    for (int i = 0; i < PATCH; i++)
        tile[i][thread] = column_sums[i];
    __syncthreads(); /* Every column is there before the rows are read. */

    float *run = &tile[thread % PATCH][thread / PATCH * RUN];
    float row[RUN + 2 * RADIUS_X], row_sums[RUN] = {};
#pragma unroll
    for (int i = 0; i < RUN + 2 * RADIUS_X; i++)
        row[i] = run[i];
    slide<FILTER_WIDTH>(row_sums, row, across);
    __syncthreads(); /* The runs to the left have read their halo before it is overwritten. */
#pragma unroll
    for (int i = 0; i < RUN; i++)
        run[i] = row_sums[i];
    __syncthreads(); /* Every row is there before the columns are read. */

    if (thread >= TILE_WIDTH || x >= width)
        return;
#pragma unroll
    for (int i = 0; i < PATCH; i++)
        if (y + i < height)
            out[unsigned((y + i) * width + x)] = tile[i][thread];
}
