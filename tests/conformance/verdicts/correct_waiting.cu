/* Barriers that not every thread reaches, and long loops that do end. */
#include <assert.h>

// run: exit_before_barrier<<<2, 64>>>(out i32 result[80], 80)
__global__ void exit_before_barrier(int *result, int n)
{
    __shared__ int staged[64];
    int i = blockIdx.x * 64 + threadIdx.x;
    if (i >= n)
        return;
    staged[threadIdx.x] = i;
    __syncthreads();
    result[i] = staged[threadIdx.x ^ 1];
}

/* A thread that has exited counts as arrived, so the others see what it wrote. */
// run: leave_round_by_round<<<1, 128>>>(random i32 source[128], out i32 result[1])
__global__ void leave_round_by_round(const int *source, int *result)
{
    __shared__ int part[128];
    int t = threadIdx.x;
    part[t] = source[t];
    for (int s = 64; s > 0; s /= 2) {
        if (t >= s)
            return;
        __syncthreads();
        part[t] += part[t + s];
    }
    *result = part[0];
}

// run: barrier_chosen_by_block<<<4, 64>>>(out i32 result[256])
__global__ void barrier_chosen_by_block(int *result)
{
    __shared__ int staged[64];
    int t = threadIdx.x;
    staged[t] = t;
    if (blockIdx.x % 2) {
        __syncthreads();
        result[blockIdx.x * 64 + t] = staged[63 - t];
    } else {
        for (int i = 0; i <= blockIdx.x; i++)
            __syncthreads();
        result[blockIdx.x * 64 + t] = staged[t / 2];
    }
}

/* The compiler may copy a barrier into both paths of a condition that it tests twice. */
// run: same_condition_around_barrier<<<1, 64>>>(random i32 source[64], out i32 result[64])
__global__ void same_condition_around_barrier(const int *source, int *result)
{
    __shared__ int staged[64];
    int t = threadIdx.x;
    bool chosen = source[t / 2] > 50;
    if (chosen)
        staged[t] = 1000 / source[t / 2];
    __syncthreads();
    if (chosen)
        result[t] = staged[t ^ 1];
}

// run: until_all_settle<<<1, 96>>>(inout below1000 i32 cells[96])
__global__ void until_all_settle(int *cells)
{
    while (__syncthreads_or(cells[threadIdx.x] > 1))
        cells[threadIdx.x] /= 2;
}

// run: one_thread_does_it_all<<<1, 1>>>(random f32 source[1000000], out f32 result[1], 1000000)
__global__ void one_thread_does_it_all(const float *source, float *result, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += source[i];
    *result = sum;
}

// run: long_loop_with_little_data<<<1, 32>>>(out u32 result[32], 1000000)
__global__ void long_loop_with_little_data(unsigned *result, int rounds)
{
    unsigned state = threadIdx.x + 1;
    for (int i = 0; i < rounds; i++)
        state = (state ^ state >> 7) * 2654435761u;
    assert(state != 0);
    result[threadIdx.x] = state;
}

// run: count_long<<<1, 128>>>(out u32 out[128], 40000000)
__global__ void count_long(unsigned *out, unsigned trips)
{
    unsigned value = threadIdx.x;
    for (unsigned i = 0; i < trips; i++)
        value = value * value + i;
    out[threadIdx.x] = value;
}
