/* Kernels that keep tiles in shared memory and registers. */
#include <cuda_pipeline_primitives.h>

// run: register_tiles<<<2x2, 8x8>>>(random f32 a[64x64], random f32 b[64x64], out f32 c[64x64], 64)
__global__ void register_tiles(const float *a, const float *b, float *c, int n)
{
    __shared__ float4 tile_a[8][8], tile_b[8][8];
    int tx = threadIdx.x, ty = threadIdx.y, top = blockIdx.y * 32 + ty * 4, left = blockIdx.x * 32 + tx * 4;
    float4 sums[4] = {};
    for (int first = 0; first < n; first += 8) {
        const float *column = a + top * n + first + tx;
        tile_a[tx][ty] = make_float4(column[0], column[n], column[2 * n], column[3 * n]);
        tile_b[ty][tx] = *(const float4 *)(b + (first + ty) * n + left);
        __syncthreads();
        for (int k = 0; k < 8; k++) {
            float4 down = tile_a[k][ty], across = tile_b[k][tx];
            float scales[] = { down.x, down.y, down.z, down.w };
            for (int i = 0; i < 4; i++) {
                sums[i].x += scales[i] * across.x;
                sums[i].y += scales[i] * across.y;
                sums[i].z += scales[i] * across.z;
                sums[i].w += scales[i] * across.w;
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        *(float4 *)(c + (top + i) * n + left) = sums[i];
}

// run: tile_by_column<<<2x2, 16x16>>>(random f32 a[32x32], random f32 b[32x32], out f32 c[32x32], 32)
// differs: shared_bank_conflicts: ptxas merges each four loads from tile_a into one of 16 bytes
__global__ void tile_by_column(const float *a, const float *b, float *c, int n)
{
    __shared__ float tile_a[16][16], tile_b[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.x * 16 + tx, column = blockIdx.y * 16 + ty;
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        tile_a[tx][ty] = a[row * n + first + ty];
        tile_b[tx][ty] = b[(first + tx) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += tile_a[tx][k] * tile_b[k][ty];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__constant__ float filter[5][5];

// run: convolve<<<3x3, 16x16>>>(random f32 in[33x33], out f32 out[33x33], 33, constant random f32 filter[25])
__global__ void convolve(const float *in, float *out, int n)
{
    __shared__ float tile[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 12 + tx - 2, y = blockIdx.y * 12 + ty - 2;
    tile[ty][tx] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
    __syncthreads();
    if (tx >= 2 && tx < 14 && ty >= 2 && ty < 14 && x < n && y < n) {
        float sum = 0;
        for (int v = 0; v < 5; v++)
            for (int u = 0; u < 5; u++)
                sum += filter[v][u] * tile[ty + v - 2][tx + u - 2];
        out[y * n + x] = sum;
    }
}

// run: fft<<<1, 64>>>(inout random f32 signal[256] ~1e-5)
__global__ void fft(float2 *signal)
{
    __shared__ float2 points[128];
    int t = threadIdx.x;
    for (int i = t; i < 128; i += 64)
        points[__brev(i) >> 25] = signal[i];
    for (int half = 1; half < 128; half *= 2) {
        __syncthreads();
        int low = t / half * 2 * half + t % half;
        float sine, cosine;
        sincospif(-(float)(t % half) / half, &sine, &cosine);
        float2 p = points[low], q = points[low + half];
        q = make_float2(q.x * cosine - q.y * sine, q.x * sine + q.y * cosine);
        points[low] = make_float2(p.x + q.x, p.y + q.y);
        points[low + half] = make_float2(p.x - q.x, p.y - q.y);
    }
    __syncthreads();
    for (int i = t; i < 128; i += 64)
        signal[i] = points[i];
}

// run: edit_distance<<<1, 31>>>(below4 u8 a[31], below4 u8 b[31], out i32 distance[1])
__global__ void edit_distance(const char *a, const char *b, int *distance)
{
    __shared__ short cost[32][32];
    int row = threadIdx.x + 1;
    cost[row][0] = cost[0][row] = row;
    cost[0][0] = 0;
    for (int diagonal = 2; diagonal <= 62; diagonal++) {
        __syncthreads();
        int column = diagonal - row;
        if (column >= 1 && column <= 31)
            cost[row][column] = min(min(cost[row - 1][column], cost[row][column - 1]) + 1,
                                    cost[row - 1][column - 1] + (a[row - 1] != b[column - 1]));
    }
    if (row == 31)
        *distance = cost[31][31];
}

// run: staged_async<4, 1><<<1, 32>>>(random i32 in[32], out i32 out[32])
// run: staged_async<4, 8><<<1, 32>>>(random i32 in[256], out i32 out[32])
// run: staged_async<16, 1><<<1, 32>>>(random i32 in[128], out i32 out[32])
// run: staged_async<16, 2><<<1, 32>>>(random i32 in[256], out i32 out[32])
template <int BYTES, int STRIDE> __global__ void staged_async(const int *in, int *out)
{
    __shared__ __align__(16) int staged[8 * BYTES * STRIDE];
    const int step = BYTES / 4 * STRIDE;
    __pipeline_memcpy_async(staged + threadIdx.x * step, in + threadIdx.x * step, BYTES);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[threadIdx.x] = staged[(31 - threadIdx.x) * step];
}
