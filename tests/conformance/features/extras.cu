/* Less common things that students reach for. */
#include <stdio.h>

// run: texture_edges<<<1, 16>>>(out f32 out[16x3], texture iota f32 line[10], texture4 iota f32 image[2x32])
__global__ void texture_edges(float *out, cudaTextureObject_t line, cudaTextureObject_t image)
{
    int t = threadIdx.x;
    float4 texel = tex2D<float4>(image, t % 4 - 0.5f, t * 0.7f);
    out[t] = tex1Dfetch<float>(line, t - 3);
    out[16 + t] = texel.x;
    out[32 + t] = texel.w;
}

// run: maths_with_pointers<<<1, 8>>>(random f32 in[8], out f32 out[8x8] ~1e-6)
__global__ void maths_with_pointers(const float *in, float *out)
{
    float x = 100 * in[threadIdx.x], *mine = out + 8 * threadIdx.x;
    int exponent, quotient;
    sincosf(x, mine, mine + 1);
    mine[2] = frexpf(x, &exponent) + exponent;
    mine[3] = modff(x, mine + 4);
    mine[5] = remquof(x, 7, &quotient) + quotient % 8;
    mine[6] = ldexpf(x, threadIdx.x) + ilogbf(x) + lroundf(x);
    mine[7] = __saturatef(x / 50) + __fdividef(x, 3) + __powf(fabsf(x), 0.1f) + isnan(logf(x));
}

// run: wait_on_the_clock<<<1, 32>>>(out i32 waited[32])
__global__ void wait_on_the_clock(int *waited)
{
    long long start = clock64();
    while (clock64() - start < 1000) {
    }
    waited[threadIdx.x] = clock64() - start >= 1000;
}

// run: odd_formats<<<1, 1>>>(42)
__global__ void odd_formats(int n)
{
    printf("no arguments\n");
    printf("%i %o %X %llx %llu % d %.3d %.3s|%-6s|%5c\n", -n, n, n, -1ll * n, -1ll * n, n, n, "abcdef", "ab",
           'z');
    printf("%f %f %e %G %10.4f %lf %a\n", n / 0.0f, -1e20 * n, 0.0 * n, 1e-10 * n, n / 9.0, n + 0.5, n + 0.5);
}

// run: raw_mma<<<1, 32>>>(below8 i32 in[256], out f32 out[128])
__global__ void raw_mma(const int *in, float4 *out)
{
    __shared__ __align__(16) unsigned short cells[256];
    unsigned t = threadIdx.x, a[4], b[2];
    unsigned row = __cvta_generic_to_shared(cells + t % 16 * 16 + t / 16 * 8);
    float4 d = { 1, 2, 3, 4 };
    for (int i = t; i < 256; i += 32)
        asm("cvt.rn.f16.s32 %0, %1;" : "=h"(cells[i]) : "r"(in[i]));
    __syncthreads();
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"(row)
                 : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(b[0]), "=r"(b[1])
                 : "r"(row)
                 : "memory");
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w)
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    out[t] = d;
}
