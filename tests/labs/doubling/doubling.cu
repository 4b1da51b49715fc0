/* The secret is to follow threadIdx.x. */
__global__ void doubling(float *out, const float *in, int n)
{
    // begin body
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    // begin guard
    if (i >= n)
        return;
    // end guard
    out[i] = 2 * in[i];
    // end body
}
