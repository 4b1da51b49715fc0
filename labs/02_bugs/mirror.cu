/* Reverses each row of a table, a block to a row, by way of shared memory. */
enum { WIDEST = 256 };

__global__ void mirror_rows(int *table, int columns)
{
    // begin body
    __shared__ int row[WIDEST];
    const int t = threadIdx.x;

    row[t] = table[blockIdx.x * columns + t];
    __syncthreads(); /* The row is whole before anyone reads it. */
    table[blockIdx.x * columns + t] = row[columns - 1 - t];
    // end body
}
