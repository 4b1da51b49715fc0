/* The solution of the first step. */
__global__ void twice(float *y, const float *x, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    // begin body
    y[i] = 2 * x[i];
    // end body
}
