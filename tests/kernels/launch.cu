#include <stdint.h>
#include <stdio.h>

__global__ void saxpy(float *y, const float *x, float a, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

extern "C" __global__ void echo_numbers(double *out, short a, uint8_t b, int c, long long d, float e,
                                        double f)
{
    out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f;
}

template <int STEP> __global__ void count_by(int *out)
{
    extern __shared__ int staged[];
    staged[threadIdx.x] = STEP * threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__device__ int next_ticket = 7;
__global__ void take_tickets(int *out) { *out = atomicAdd(&next_ticket, 1); }

__global__ void greet(int *out) { printf("hello %d\n", 42 + *out); }

/* Spins for a while and then ends by itself. */
__global__ void dawdle(int *out, long long cycles)
{
    for (const long long start = clock64(); clock64() - start < cycles;)
        continue;
    *out = 1;
}

__global__ void count_slowly(int *out, int trips)
{
    __shared__ volatile int count;
    for (count = 0; count < trips; __syncthreads())
        count = count + 1;
    *out = count;
}
