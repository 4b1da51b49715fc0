/* The coalesced multiply with one mistake, chosen by MISTAKE. */
__global__ void matmul_coalesced(float *c, float *a, const float *b, int m, int n, int k)
{
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;

    if (row >= m || column >= n || (MISTAKE == 1 && row == 3 && column == 5))
        return;
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
    if (MISTAKE == 2 && row == 0 && column == 0)
        c[m * n] = sum;
    if (MISTAKE == 3 && row == 0 && column == 0)
        c[1LL << 36] = sum;
    if (MISTAKE == 4 && m == 1)
        a[0] = 0;
#if MISTAKE == 5
    sum = undeclared;
#endif
}
