/* Averages each element with its two neighbours. At either end, the element stands in for the missing one. */
__global__ void smooth(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    // begin body
    if (i >= n)
        return;
    const float left = in[max(i - 1, 0)];
    const float right = in[min(i + 1, n - 1)];
    // end body
    out[i] = (left + in[i] + right) / 3;
}
