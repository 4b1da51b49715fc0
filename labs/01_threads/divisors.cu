/* A table, stored row by row, of whether row + 1 divides column + 1. */
__global__ void divisor_table(int *table, int rows, int columns)
{
    // begin body
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;

    if (row < rows && column < columns)
        table[row * columns + column] = (column + 1) % (row + 1) == 0;
    // end body
}
