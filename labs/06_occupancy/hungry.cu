/* Keeps many values alive at once, and so needs many registers. Each round turns them one place. */
enum { VALUES = 68 };

__global__ void hungry(int *out, const int *in, int n, int rounds)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    int values[VALUES];

    if (i >= n)
        return;
#pragma unroll
    for (int v = 0; v < VALUES; v++)
        values[v] = in[i] + v;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        const int first = values[0];
#pragma unroll
        for (int v = 0; v < VALUES; v++)
            values[v] = (v + 1 < VALUES ? values[v + 1] : first) + round;
    }
    out[i] = values[0];
}
