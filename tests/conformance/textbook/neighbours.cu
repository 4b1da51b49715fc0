/* Stencils and all-pairs kernels. */
__constant__ float weights[7];

// run: stencil<<<4, 64>>>(random f32 in[262], out f32 out[256], constant random f32 weights[7])
__global__ void stencil(const float *in, float *out)
{
    __shared__ float window[64 + 6];
    int i = blockIdx.x * 64 + threadIdx.x;
    window[threadIdx.x] = in[i];
    if (threadIdx.x < 6)
        window[64 + threadIdx.x] = in[i + 64];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 7; k++)
        sum += weights[k] * window[threadIdx.x + k];
    out[i] = sum;
}

// run: box_blur<<<3x2, 16x16>>>(below256 u8 in[41x23], out u8 out[41x23], 41, 23)
__global__ void box_blur(const unsigned char *in, unsigned char *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int sum = 0, count = 0;
    for (int v = y - 1; v <= y + 1; v++) {
        for (int u = x - 1; u <= x + 1; u++) {
            if (u >= 0 && u < width && v >= 0 && v < height) {
                sum += in[v * width + u];
                count++;
            }
        }
    }
    out[y * width + x] = sum / count;
}

// run: heat<<<2x3x3, 8x4x4>>>(random f32 before[1728], zero f32 after[1728], 12)
// then: heat<<<2x3x3, 8x4x4>>>(after, zero f32 later[1728], 12)
__global__ void heat(const float *in, float *out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
        z = blockIdx.z * blockDim.z + threadIdx.z, i = (z * n + y) * n + x;
    if (min(x, min(y, z)) > 0 && max(x, max(y, z)) < n - 1)
        out[i] = (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]) / 6;
}

// run: life<<<2x2, 16x16>>>(below2 u8 now[32x32], out u8 next[32x32])
__global__ void life(const bool *now, bool *next)
{
    __shared__ bool cells[18][18];
    int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * 16, top = blockIdx.y * 16, alive = 0;
    for (int i = ty * 16 + tx; i < 18 * 18; i += 256)
        cells[i / 18][i % 18] = now[(top + i / 18 + 31) % 32 * 32 + (left + i % 18 + 31) % 32];
    __syncthreads();
    for (int i = 0; i < 9; i++)
        alive += cells[ty + i / 3][tx + i % 3];
    next[(top + ty) * 32 + left + tx] = alive == 3 || (alive == 4 && cells[ty + 1][tx + 1]);
}

// run: n_body<<<2, 32>>>(below4 f32 bodies[256], out f32 pull[192] ~1e-5, 64)
__global__ void n_body(const float4 *bodies, float3 *pull, int n)
{
    __shared__ float4 others[32];
    float4 me = bodies[blockIdx.x * 32 + threadIdx.x];
    float3 sum = { 0, 0, 0 };
    for (int first = 0; first < n; first += 32) {
        others[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < 32; j++) {
            float dx = others[j].x - me.x, dy = others[j].y - me.y, dz = others[j].z - me.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.1f);
            float scale = others[j].w * inverse * inverse * inverse;
            sum = make_float3(sum.x + dx * scale, sum.y + dy * scale, sum.z + dz * scale);
        }
        __syncthreads();
    }
    pull[blockIdx.x * 32 + threadIdx.x] = sum;
}

// run: nearest_centre<<<2, 96>>>(random f32 points[384], random f32 centres[14], out i32 label[192], 7)
__global__ void nearest_centre(const float2 *points, const float2 *centres, int *label, int k)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    float least = 1e30f;
    for (int j = 0; j < k; j++) {
        float dx = points[i].x - centres[j].x, dy = points[i].y - centres[j].y;
        float distance = sqrtf(dx * dx + dy * dy);
        if (distance < least) {
            least = distance;
            best = j;
        }
    }
    label[i] = best;
}
