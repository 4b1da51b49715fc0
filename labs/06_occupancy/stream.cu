/* out = 2 in. A thread asks for all of its ITEMS floats before it uses any, so their waits overlap. */
#ifndef ITEMS
#define ITEMS 1
#endif

__global__ void double_all(float *out, const float *in, int n)
{
    const int first = blockIdx.x * blockDim.x * ITEMS + threadIdx.x;
    float values[ITEMS];

    for (int item = 0; item < ITEMS; item++)
        values[item] = in[min(first + item * (int)blockDim.x, n - 1)];
    for (int item = 0; item < ITEMS; item++)
        if (first + item * blockDim.x < n)
            out[first + item * blockDim.x] = 2 * values[item];
}
