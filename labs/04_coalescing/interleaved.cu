/* y = 2x + y with few threads, which take turns along the arrays so that a warp's accesses are adjacent. */
__global__ void scale_and_add(float *y, const float *x, int n)
{
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    const int threads = gridDim.x * blockDim.x;

    // begin loop
    for (int i = thread; i < n; i += threads)
        y[i] += 2 * x[i];
    // end loop
}
