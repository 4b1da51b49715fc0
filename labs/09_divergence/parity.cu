/* Even and odd elements need different work. Each warp takes elements of one kind, so it runs one branch. */
enum { BLOCK = 128 };

__device__ unsigned stir(unsigned value, int rounds)
{
    for (int round = 0; round < rounds; round++)
        value = value * 1664525 + 1013904223 + (value >> 9);
    return value;
}

__device__ unsigned shake(unsigned value, int rounds)
{
    for (int round = 0; round < rounds; round++)
        value ^= (value << 7) + 12345;
    return value;
}

__global__ void scramble(unsigned *out, const unsigned *in, int n, int rounds)
{
    // begin index
    const int kind = threadIdx.x / (BLOCK / 2), pair = threadIdx.x % (BLOCK / 2);
    const int i = blockIdx.x * BLOCK + 2 * pair + kind;
    // end index

    if (i >= n)
        return;
    if (i % 2 == 0)
        out[i] = stir(in[i], rounds);
    else
        out[i] = shake(in[i], rounds);
}
