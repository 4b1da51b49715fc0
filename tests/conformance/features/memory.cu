/* Every kind of variable, and every way to reach one. */
#include <stdio.h>

__device__ int primes[6] = { 2, 3, 5, 7, 11 };
__device__ int *third_prime = &primes[2];
__device__ unsigned visits;
__constant__ double coefficients[3] = { 0.5, -1.25, 3e10 };
__constant__ struct {
    char letter;
    short number;
    float real;
} records[2] = { { 'a', -2, 1.5f }, { 'b', 300, -0.25f } };

// run: visit<<<3, 32>>>()
// then: variables<<<1, 32>>>(out f64 out[32])
__global__ void visit() { atomicAdd(&visits, 1); }

__global__ void variables(double *out)
{
    int t = threadIdx.x;
    out[t] = primes[t % 6] + *third_prime + visits + coefficients[t % 3] + records[t % 2].letter +
             records[t % 2].number + records[t % 2].real + "warplab"[t % 8];
}

// run: local_array<<<2, 32>>>(out i32 median[64], random i32 in[576])
__global__ void local_array(int *median, const int *in)
{
    int i = blockIdx.x * 32 + threadIdx.x, sorted[9];
    for (int n = 0; n < 9; n++) {
        int value = in[i * 9 + n], place = n;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    median[i] = sorted[4];
}

// run: carved_shared<<<2, 32, 65536>>>(out f64 out[64])
__global__ void carved_shared(double *out)
{
    extern __shared__ double reals[];
    __shared__ char letters[33];
    short *shorts = (short *)(reals + 8000);
    int t = threadIdx.x;
    reals[t * 250] = t / 4.0;
    shorts[t] = -t * blockIdx.x;
    letters[t] = 'a' + t;
    __syncthreads();
    out[blockIdx.x * 32 + t] = reals[(31 - t) * 250] + shorts[t ^ 1] + letters[t ^ 2];
}

// run: generic_pointers<<<1, 32>>>(out i32 out[32], iota i32 in[32])
__global__ void generic_pointers(int *out, const int *in)
{
    __shared__ int near[32];
    int t = threadIdx.x, own[2] = { 100 + t, 200 + t };
    near[t] = 300 + t;
    const int *choices[] = { in + t, near + t, own + t % 2, primes + t % 5 };
    const int *chosen = choices[in[t] / 2 % 4];
    out[t] = *chosen + 1000 * __isGlobal(chosen) + 2000 * __isShared(chosen) + 4000 * __isLocal(chosen);
}

// run: vectors<<<1, 32>>>(out i64 out[64], below256 u8 in[512])
__global__ void vectors(longlong2 *out, const char *in)
{
    int t = threadIdx.x;
    char4 c = ((const char4 *)in)[t];
    short4 s = ((const short4 *)in)[t];
    ushort2 u = __ldcs((const ushort2 *)in + t);
    int2 i = __ldcg((const int2 *)in + t);
    long long wide = __ldg((const signed char *)in + t);
    asm volatile("prefetch.global.L2 [%0];" ::"l"(in));
    __stcs(out + t,
           make_longlong2(c.x + c.y * c.z - c.w + s.x * s.w + s.y - s.z, wide * i.x + i.y + u.x - u.y));
}

// run: copies<<<1, 8>>>(out u8 out[8x40], random u8 in[8x40], 5)
__global__ void copies(char *out, const char *in, int least)
{
    int t = threadIdx.x;
    memset(out + 40 * t, t, 40);
    memcpy(out + 40 * t + 1, in + 40 * t, least + 3 * t);
}

// run: parameters<<<1, 1>>>(out f64 out[7], -5, 200, -30000, -5000000000, 0.1, 0.1, 1)
__global__ void parameters(double *out, signed char a, unsigned char b, short c, long long d, float e,
                           double f, bool g)
{
    double all[] = { (double)a, (double)b, (double)c, (double)d, e, f, (double)g };
    memcpy(out, all, sizeof all);
}

// run: texture_1d<<<1, 64>>>(out f32 out[64], texture random f32 line[50], texture4 random i32 quads[256])
__global__ void texture_1d(float *out, cudaTextureObject_t line, cudaTextureObject_t quads)
{
    int4 quad = tex1Dfetch<int4>(quads, threadIdx.x);
    out[threadIdx.x] = tex1Dfetch<float>(line, threadIdx.x % 50) + quad.x + 2 * quad.y - quad.z * quad.w;
}

// run: texture_2d<<<1, 16x16>>>(out f32 out[256], texture random f32 image[9x5], texture random u8 mask[8x8])
__global__ void texture_2d(float *out, cudaTextureObject_t image, cudaTextureObject_t mask)
{
    float x = threadIdx.x * 0.75f - 1.5f, y = threadIdx.y * 0.5f - 1;
    out[threadIdx.y * 16 + threadIdx.x] = tex2D<float>(image, x, y) + tex2D<unsigned char>(mask, y, x);
}

// run: printing<<<2, 3>>>(-7)
__global__ void printing(int n)
{
    int t = blockIdx.x * 3 + threadIdx.x;
    printf("%d: %5d|%-5d|%05u|%#x|%c|%s|%lld|%lu|%%\n", t, n * t, t, t, 255 * t, 'a' + t,
           t % 2 ? "odd" : "even", n * 10000000000ll, sizeof(double));
    if (t == 4)
        printf("reals %f %.2f %8.3e %g %+.0f %hd %10s\n", 1 / 3.0f, 2.675, 12345.678, 1e-5, 2.5, (short)n,
               "end");
}
