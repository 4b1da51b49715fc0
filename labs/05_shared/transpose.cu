/* Transposes by way of a tile, so that both the loads and the stores run along rows. */
enum { TILE = 32 };

__global__ void transpose(float *out, const float *in, int rows, int columns)
{
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;

    // begin body
    // begin tile
    __shared__ float tile[TILE][TILE + 1]; /* Each row starts one bank on from the last. */
    // end tile
    if (top + ty < rows && left + tx < columns)
        tile[ty][tx] = in[(top + ty) * columns + left + tx];
    __syncthreads();
    if (left + ty < columns && top + tx < rows)
        out[(left + ty) * rows + top + tx] = tile[tx][ty];
    // end body
}
