/* A fixed amount of arithmetic, shared among however many blocks there are. */
__global__ void churn(unsigned *out, const unsigned *in, int n, int rounds)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        unsigned value = in[i];
        for (int round = 0; round < rounds; round++)
            value = value * value + 1;
        out[i] = value;
    }
}
