/* Convolution, stage 7: a small filter at the speed of a copy.
 *
 * Before   With few weights, stage 6 spends more on filling its tile and waiting for it than on the filter.
 * Change   No tile and no barrier. A thread makes VECTOR x PATCH outputs from 16-byte loads, and leaves it
 *          to the cache to share the halo. Each row that it loads is added to every output that needs it.
 * Predict  Reading and writing each pixel once is the least that any filter can do. How long does it take?
 * Launch   Any block, one for each (blockDim.x * VECTOR) x (blockDim.y * PATCH) pixels.
 * Check    warplab run convolution --stage registers,vectors --set filter=random:5
 */
#include "slide.cuh"
#include "vectors.cuh"

__constant__ float weights[FILTER_HEIGHT * FILTER_WIDTH];

/* __restrict__ promises that `out` is not `in`, so the loads can start well before they are needed. */
__global__ void convolve_vectors(float *__restrict__ out, const float *__restrict__ in, int width, int height,
                                 int top)
{
    const int x = (blockIdx.x * blockDim.x + threadIdx.x) * VECTOR;
    const int y = top + (blockIdx.y * blockDim.y + threadIdx.y) * PATCH;

    if (x >= width || y >= height)
        return;
    Vector sums[PATCH] = {};
#pragma unroll
    for (int step = 0; step < PATCH + 2 * RADIUS_Y; step++) {
        float line[MARGIN + VECTOR + MARGIN];
#pragma unroll
        for (int first = 0; first < MARGIN + VECTOR + MARGIN; first += VECTOR) {
            const Vector vector = vector_at(in, width, height, x - MARGIN + first, y - RADIUS_Y + step);
#pragma unroll
            for (int i = 0; i < VECTOR; i++)
                line[first + i] = vector.pixels[i];
        }
#pragma unroll
        for (int output = 0; output < PATCH; output++) {
            const int row = step - output;
            if (row >= 0 && row < FILTER_HEIGHT) /* Decided while compiling. */
                slide<FILTER_WIDTH>(sums[output].pixels, line + MARGIN - RADIUS_X,
                                    weights + row * FILTER_WIDTH);
        }
    }
#pragma unroll
    for (int output = 0; output < PATCH; output++)
        if (y + output < height)
            *reinterpret_cast<Vector *>(out + unsigned((y + output) * width + x)) = sums[output];
}
