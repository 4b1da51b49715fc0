/* cp.async, through the pipeline primitives and as inline PTX. */
#include <cuda_pipeline_primitives.h>

// run: double_buffered<<<2, 32>>>(random f32 in[1280], out f32 out[64], 5)
__global__ void double_buffered(const float4 *in, float *out, int tiles)
{
    __shared__ float4 staged[2][32];
    const float4 *mine = in + blockIdx.x * tiles * 32 + threadIdx.x;
    float sum = 0;
    __pipeline_memcpy_async(&staged[0][threadIdx.x], mine, 16);
    __pipeline_commit();
    for (int tile = 0; tile < tiles; tile++) {
        if (tile + 1 < tiles)
            __pipeline_memcpy_async(&staged[(tile + 1) % 2][threadIdx.x], mine + (tile + 1) * 32, 16);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        float4 quad = staged[tile % 2][31 - threadIdx.x];
        sum += quad.x + quad.y + quad.z + quad.w;
        __syncthreads();
    }
    out[blockIdx.x * 32 + threadIdx.x] = sum;
}

/* The last lanes point past the end of `in`, and read none of it. */
// run: zero_filled<<<1, 32>>>(iota i32 in[51], out i32 out[64], 51)
__global__ void zero_filled(const int *in, int2 *out, int n)
{
    __shared__ int2 staged[32];
    int t = threadIdx.x, bytes = 4 * max(0, min(2, n - 2 * t));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2; cp.async.wait_all;" ::"r"(
                     (unsigned)__cvta_generic_to_shared(staged + t)),
                 "l"(in + 2 * t), "r"(bytes)
                 : "memory");
    out[t] = staged[t];
}
