/* Matrix multiply, stage 2: neighbouring threads read neighbouring floats.
 *
 * Before   In stage 1 a warp's threads sit on different rows, so one load touches up to 32 sectors of memory
 *          and uses 4 bytes of each.
 * Change   x now runs along a row. A warp reads one float of a, which all share, and 32 adjacent floats of b.
 * Predict  A sector is 32 bytes. How many does each of the two loads touch now?
 * Launch   Any block; x runs along the columns of c and y down its rows.
 * Check    warplab run matmul --stage naive,coalesced
 */
__global__ void matmul_coalesced(float *c, const float *a, const float *b, int m, int n, int k)
{
    // begin index
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    // end index

    if (row >= m || column >= n) /* The last blocks hang over the edge. */
        return;
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[(size_t)row * k + i] * b[(size_t)i * n + column];
    c[(size_t)row * n + column] = sum;
}
