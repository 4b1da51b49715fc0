/* Counts how often each value occurs. `counts` starts as zeros. */
__global__ void histogram(int *counts, const int *values, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    // begin body
    if (i < n)
        atomicAdd(&counts[values[i]], 1);
    // end body
}
