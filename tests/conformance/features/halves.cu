/* 16-bit reals through their headers. */
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// run: half_arithmetic<<<1, 32>>>(random f32 in[64], out f32 exact[32x5], out f32 close[32x5] ~1e-3)
// then: brain_arithmetic<<<1, 32>>>(in, out f32 brain[32x2])
// then: half_atomics<<<2, 32>>>(zero u32 sums[3])
__global__ void half_arithmetic(const float2 *in, float *exact, float *close)
{
    int t = threadIdx.x;
    __half2 pair = __float22half2_rn(in[t]), swapped = __lowhigh2highlow(pair);
    __half x = __low2half(pair), y = __high2half(pair);
    exact[t] = __hfma(x, y, x);
    exact[32 + t] = x < y ? __habs(x) : -y;
    exact[64 + t] = __high2float(__hfma2(pair, swapped, __hgt2(pair, swapped)));
    exact[96 + t] =
        __low2float(__shfl_xor_sync(~0u, __hmax2(pair, swapped), 1)) + __hblt2(pair, swapped + pair);
    exact[128 + t] = __half2int_rn(x * __int2half_rn(100));
    close[t] = x / y;
    close[32 + t] = hexp(x);
    close[64 + t] = hsqrt(__habs(x));
    close[96 + t] = hsin(x);
    close[128 + t] = __low2float(h2log(__habs2(pair)));
}

__global__ void brain_arithmetic(const float2 *in, float *out)
{
    __nv_bfloat162 pair = __float22bfloat162_rn(in[threadIdx.x]);
    out[threadIdx.x] = __hfma(pair.x, pair.y, __hneg(pair.x));
    out[32 + threadIdx.x] = __high2float(__hmul2(pair, __hadd2(pair, pair)));
}

__global__ void half_atomics(__half2 *sums)
{
    atomicAdd(&sums[0].x + threadIdx.x % 2, __float2half(0.5f));
    atomicAdd(sums + 1, __floats2half2_rn(1, -2));
    atomicAdd((__nv_bfloat16 *)(sums + 2), __float2bfloat16(1));
}
