/* How far each element falls short of the largest in its row, a block to a row. */
enum { BLOCK = 128 };

__global__ void shortfall(int *out, const int *in)
{
    __shared__ int largest[BLOCK];
    const int t = threadIdx.x, i = blockIdx.x * BLOCK + t;

    largest[t] = in[i];
    // begin body
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads(); /* Outside the branch, where every thread comes to it. */
        if (t < half)
            largest[t] = max(largest[t], largest[t + half]);
    }
    __syncthreads();
    // end body
    out[i] = largest[0] - in[i];
}
