/* Transposes and products, dense and sparse. */

// run: transpose_naive<<<3x3, 16x16>>>(out f32 out[45x40], random f32 in[40x45], 40, 45)
__global__ void transpose_naive(float *out, const float *in, int rows, int columns)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < columns && y < rows)
        out[x * rows + y] = in[y * columns + x];
}

// run: transpose<float, 0><<<2x2, 32x8>>>(out f32 out[64x64], random f32 in[64x64], 64)
// run: transpose<float, 1><<<2x2, 32x8>>>(out f32 out[64x64], random f32 in[64x64], 64)
// run: transpose<double, 0><<<2x2, 32x8>>>(out f64 out[64x64], random f64 in[64x64], 64)
// run: transpose<char, 0><<<2x2, 32x8>>>(out u8 out[64x64], random u8 in[64x64], 64)
template <class T, int PAD> __global__ void transpose(T *out, const T *in, int n)
{
    __shared__ T tile[32][32 + PAD];
    int tx = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][tx] = in[(top + y) * n + left + tx];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(left + y) * n + top + tx] = tile[tx][y];
}

// run: multiply_naive<<<3x3, 16x16>>>(random f32 a[37x37], random f32 b[37x37], out f32 c[37x37], 37)
__global__ void multiply_naive(const float *a, const float *b, float *c, int n)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n || column >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// run: multiply_tiled<<<3x3, 16x16>>>(random f32 a[40x40], random f32 b[40x40], out f32 c[40x40], 40)
__global__ void multiply_tiled(const float *a, const float *b, float *c, int n)
{
    __shared__ float tile_a[16][16], tile_b[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 16 + ty, column = blockIdx.x * 16 + tx;
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        tile_a[ty][tx] = row < n && first + tx < n ? a[row * n + first + tx] : 0;
        tile_b[ty][tx] = column < n && first + ty < n ? b[(first + ty) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += tile_a[ty][k] * tile_b[k][tx];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

// run: row_starts<<<1, 101>>>(out i32 start[101])
// then: csr<<<2, 64>>>(start, random i32 column[900], random f64 a[900], random f64 x[100], out f64 y[100])
// differs: global_load_sectors: ptxas unrolls the loop further, so short rows keep step with the ends of long ones
__global__ void row_starts(int *start) { start[threadIdx.x] = threadIdx.x * 8 + threadIdx.x * 5 % 8; }

__global__ void csr(const int *start, const int *column, const double *a, const double *x, double *y)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < 100) {
        double sum = 0;
        for (int i = start[row]; i < start[row + 1]; i++)
            sum += a[i] * x[column[i]];
        y[row] = sum;
    }
}

// run: floyd_warshall<<<1, 16x16>>>(inout random i32 distance[16x16], 16)
__global__ void floyd_warshall(int *distance, int n)
{
    int i = threadIdx.y, j = threadIdx.x;
    for (int k = 0; k < n; k++) {
        int through = distance[i * n + k] + distance[k * n + j];
        if (through < distance[i * n + j])
            distance[i * n + j] = through;
        __syncthreads();
    }
}
