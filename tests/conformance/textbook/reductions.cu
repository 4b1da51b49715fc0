/* Sums and extremes of a block or a grid. */

// run: interleaved<<<4, 256>>>(random f32 in[1024], out f32 out[4])
__global__ void interleaved(const float *in, float *out)
{
    __shared__ float part[256];
    unsigned t = threadIdx.x;
    part[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
        if (t % (2 * s) == 0)
            part[t] += part[t + s];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}

// run: strided<<<4, 256, 1024>>>(random i32 in[1024], out i32 out[4])
__global__ void strided(const int *in, int *out)
{
    extern __shared__ int sums[];
    unsigned t = threadIdx.x;
    sums[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
        unsigned i = 2 * s * t;
        if (i < blockDim.x)
            sums[i] += sums[i + s];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = sums[0];
}

// run: sequential<double><<<4, 128>>>(random f64 in[1000], out f64 partial[4], 1000)
// then: sequential<double><<<1, 128>>>(partial, out f64 total[1], 4)
template <class T> __global__ void sequential(const T *in, T *out, int n)
{
    __shared__ T part[128];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    part[t] = (i < n ? in[i] : 0) + (i + 128 < n ? in[i + 128] : 0);
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s)
            part[t] += part[t + s];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}

__device__ float warp_sum(float value)
{
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

// run: dot<<<6, 128>>>(random f32 a[3000], random f32 b[3000], zero f32 result[1] ~1e-5, 3000)
__global__ void dot(const float *a, const float *b, float *result, int n)
{
    __shared__ float of_warp[32];
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = warp_sum(threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : 0);
        if (threadIdx.x == 0)
            atomicAdd(result, sum);
    }
}

// run: softmax<<<3, 32>>>(random f32 in[3x50], out f32 out[3x50] ~1e-7, 50)
__global__ void softmax(const float *in, float *out, int columns)
{
    const float *row = in + blockIdx.x * columns;
    float most = -1e30f, sum = 0;
    for (int i = threadIdx.x; i < columns; i += 32)
        most = fmaxf(most, row[i]);
    for (int mask = 16; mask; mask >>= 1)
        most = fmaxf(most, __shfl_xor_sync(~0u, most, mask));
    for (int i = threadIdx.x; i < columns; i += 32)
        sum += expf(row[i] - most);
    sum = __shfl_sync(~0u, warp_sum(sum), 0);
    for (int i = threadIdx.x; i < columns; i += 32)
        out[blockIdx.x * columns + i] = expf(row[i] - most) / sum;
}

// run: histogram_global<<<4, 128>>>(below256 u8 text[2000], zero u32 bins[256], 2000)
__global__ void histogram_global(const unsigned char *text, unsigned *bins, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[text[i]], 1);
}

// run: histogram_shared<<<4, 64>>>(below256 u8 text[2000], zero u32 bins[64], 2000)
__global__ void histogram_shared(const unsigned char *text, unsigned *bins, int n)
{
    __shared__ unsigned mine[64];
    mine[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&mine[text[i] / 4], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}
