/* Each thread makes ROWS entries of one column of c, so that a float of b is loaded once for all of them. */
#ifndef ROWS
#define ROWS 4
#endif

__global__ void matmul_coalesced(float *c, const float *a, const float *b, int m, int n, int k)
{
    const int top = (blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;

    if (top >= m || column >= n)
        return;
    // begin sums
    float sums[ROWS] = {};
    for (int i = 0; i < k; i++) {
        const float from_b = b[(size_t)i * n + column];
        for (int y = 0; y < ROWS; y++)
            sums[y] += a[(size_t)min(top + y, m - 1) * k + i] * from_b;
    }
    for (int y = 0; y < ROWS; y++)
        if (top + y < m)
            c[(size_t)(top + y) * n + column] = sums[y];
    // end sums
}
