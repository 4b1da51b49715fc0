/* Holds about VALUES registers, so that each limit on occupancy can be reached in turn. */
template <int VALUES> __global__ void hold(float *data, int rounds)
{
    float values[VALUES];

#pragma unroll
    for (int i = 0; i < VALUES; i++)
        values[i] = threadIdx.x + i;
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            values[i] = values[i] * values[(i + 1) % VALUES] + 1;
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        data[i * blockDim.x + threadIdx.x] = values[i];
}
