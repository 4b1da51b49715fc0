/* Convolution, stage 1: one thread for each pixel.
 *
 * Problem  Each pixel of `out` is the sum of the pixels around it in `in`, each times its weight. A launch
 *          starts at row `top`, which is 0 unless the image is sent to the card in bands.
 * Idea     No output needs another, so each gets a thread, which reads all it needs from global memory.
 * Predict  How many loads does a thread make for a 7 x 7 filter? How many threads load each pixel?
 * Launch   Any block; x runs along a row.
 * Check    warplab run convolution --stage naive
 */
#include "filter.cuh"

__global__ void convolve_naive(float *out, const float *in, const float *weights, int width, int height,
                               int top)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = top + blockIdx.y * blockDim.y + threadIdx.y;

    if (x >= width || y >= height) /* The last blocks hang over the edge. */
        return;
    // begin sum
    float sum = 0;
    for (int row = 0; row < FILTER_HEIGHT; row++) {
        for (int column = 0; column < FILTER_WIDTH; column++) {
            const float pixel = pixel_at(in, width, height, x + column - RADIUS_X, y + row - RADIUS_Y);
            sum += weights[row * FILTER_WIDTH + column] * pixel;
        }
    }
    // end sum
    out[y * width + x] = sum;
}
