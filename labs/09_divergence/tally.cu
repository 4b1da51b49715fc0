/* Counts the marks with one atomic for each block: a vote within each warp, and then a sum over the warps. */
__global__ void count_marks(unsigned *total, const unsigned char *is_marked, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    // begin body
    __shared__ unsigned warp_counts[32];
    const unsigned votes = __ballot_sync(0xffffffff, i < n && is_marked[i]);
    if (threadIdx.x % 32 == 0)
        warp_counts[threadIdx.x / 32] = __popc(votes);
    __syncthreads();
    if (threadIdx.x == 0) {
        unsigned count = 0;
        for (int warp = 0; warp < blockDim.x / 32; warp++)
            count += warp_counts[warp];
        atomicAdd(total, count);
    }
    // end body
}
