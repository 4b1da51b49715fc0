/* Looks each pixel up in a tone curve. Lanes want different entries, so the block reads a shared copy. */
enum { LEVELS = 64 };

__constant__ float curve[LEVELS];

__global__ void apply_curve(float *out, const unsigned char *levels, int n)
{
    const int thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;

    // begin body
    __shared__ float copy[LEVELS];
    if (threadIdx.x < LEVELS)
        copy[threadIdx.x] = curve[threadIdx.x];
    __syncthreads();
    for (int i = thread; i < n; i += threads)
        out[i] = copy[levels[i]];
    // end body
}
