/* Adds up each block's share of the array in a tree whose working threads, and their words, stay adjacent. */
__global__ void block_sums(int *sums, const int *in, int n)
{
    extern __shared__ int partial[]; /* One for each thread. The launch gives the size. */
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;

    partial[t] = i < n ? in[i] : 0;
    // begin tree
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            partial[t] += partial[t + half];
    }
    // end tree
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}
