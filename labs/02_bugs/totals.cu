/* Adds up each block's share of the array. Every slot and variable is written before it is read. */
enum { BLOCK = 64 };

__global__ void block_totals(int *totals, const int *in, int n)
{
    __shared__ int values[BLOCK];
    const int i = blockIdx.x * BLOCK + threadIdx.x;

    // begin body
    values[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        int total = 0;
        for (int slot = 0; slot < BLOCK; slot++)
            total += values[slot];
        totals[blockIdx.x] = total;
    }
    // end body
}
