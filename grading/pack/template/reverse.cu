/* The solution. Students get this file without this comment, and with the starter's text for the region. */
__global__ void reverse(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    // begin body
    if (i < n)
        out[i] = in[n - 1 - i];
    // end body
}
