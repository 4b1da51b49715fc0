/* Copies every stride-th float, starting from `offset`. Only the load's addresses depend on the two. */
__global__ void copy_strided(float *out, const float *in, int n, int stride, int offset)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        out[i] = in[offset + i * stride];
}
