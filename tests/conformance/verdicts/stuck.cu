/* Kernels that never end, or end by an assertion. */
#include <assert.h>

// run: barrier_in_each_branch<<<1, 64>>>(out i32 result[64])
// finds: barrier_divergence
__global__ void barrier_in_each_branch(int *result)
{
    __shared__ int staged[64];
    int t = threadIdx.x;
    if (t < 32) {
        staged[t] = t;
        __syncthreads(); // here
        result[t] = staged[t + 32];
    } else {
        staged[t] = 100 / t;
        __syncthreads(); // here
        result[t] = 3 * staged[t - 32] + 1;
    }
}

// run: barrier_inside_the_guard<<<1, 32>>>(random i32 source[32], out i32 result[1])
// finds: barrier_divergence
__global__ void barrier_inside_the_guard(const int *source, int *result)
{
    __shared__ int part[32];
    int t = threadIdx.x;
    part[t] = source[t];
    __syncthreads();
    if (t < 16) {
        part[t] += part[t + 16];
        __syncthreads(); // here
    }
    __syncthreads(); // here
    *result = part[0];
}

// run: unsigned_countdown<<<2, 64>>>(zero u32 result[128], 10)
// finds: timeout
__global__ void unsigned_countdown(volatile unsigned *result, unsigned n)
{
    for (unsigned i = n; i >= 0; i--)
        result[blockIdx.x * 64 + threadIdx.x] = i;
}

// run: stride_stuck_at_zero<<<1, 64>>>(zero i32 result[64], 0)
// finds: timeout
__global__ void stride_stuck_at_zero(int *result, int first)
{
    for (int stride = first; stride < blockDim.x; stride *= 2) {
        result[threadIdx.x] += stride;
        __syncthreads();
    }
}

// run: lock_never_released<<<1, 2>>>(zero i32 lock[1])
// finds: timeout
__global__ void lock_never_released(int *lock)
{
    while (atomicCAS(lock, 0, 1) != 0) // here
        continue;
}

// run: failed_assertion<<<2, 32>>>(iota i32 source[64])
// finds: assertion value != 40
__global__ void failed_assertion(const int *source)
{
    int value = source[blockIdx.x * 32 + threadIdx.x];
    assert(value != 40); // here
}

// run: trapped<<<1, 32>>>(7)
// finds: assertion
__global__ void trapped(int lane)
{
    if (threadIdx.x == lane)
        __trap();
}

__device__ __noinline__ int no_base_case(volatile int *cell, int n)
{
    return no_base_case(cell, n + 1) * *cell + n;
}

// run: endless_recursion<<<1, 32>>>(zero i32 result[32])
// finds: out_of_bounds
__global__ void endless_recursion(int *result)
{
    result[threadIdx.x] = no_base_case(result + threadIdx.x, 0);
}
