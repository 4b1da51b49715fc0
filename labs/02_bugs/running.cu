/* Running totals along each row, a block to a row, in steps that reach twice as far back each time. */
enum { BLOCK = 128 };

__global__ void running_totals(int *out, const int *in, int columns)
{
    __shared__ int sums[BLOCK];
    const int t = threadIdx.x, i = blockIdx.x * columns + t;

    // begin body
    sums[t] = t < columns ? in[i] : 0;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        __syncthreads(); /* The last round's sums are written before this round reads them. */
        const int earlier = t >= reach ? sums[t - reach] : 0;
        __syncthreads(); /* Everyone has read before anyone writes. */
        sums[t] += earlier;
    }
    if (t < columns)
        out[i] = sums[t];
    // end body
}
