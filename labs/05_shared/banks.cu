/* One warp fills shared memory with no conflict, and then makes one load with the given stride. */
enum { WARP = 32, WORDS = WARP * 64 };

__global__ void read_strided(int *out, int stride)
{
    __shared__ int words[WORDS];

    for (int i = threadIdx.x; i < WORDS; i += WARP)
        words[i] = i;
    __syncthreads();
    out[threadIdx.x] = words[threadIdx.x * stride];
}
