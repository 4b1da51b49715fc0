/* Atomics, and what is built from them. Only results that no order of threads can change are kept. */

template <class T> __device__ void every_integer_atomic(T *cells, T value)
{
    atomicMin(cells + 0, value);
    atomicMax(cells + 1, value);
    atomicAnd(cells + 2, ~(T(1) << value % 8u));
    atomicOr(cells + 3, value & 0x5a5a5a5a);
    atomicXor(cells + 4, value);
}

// run: in_global<<<3, 50>>>(inout random i32 a[8], inout random u32 b[8], inout random i64 c[5], zero u64 d[6])
__global__ void in_global(int *a, unsigned *b, long long *c, unsigned long long *d)
{
    int value = (blockIdx.x * 50 + threadIdx.x) * 2654435761u;
    every_integer_atomic<int>(a, value);
    every_integer_atomic<unsigned>(b, value);
    every_integer_atomic<long long>(c, value * 1000003ll);
    every_integer_atomic<unsigned long long>(d, value * 1000003ll);
    atomicAdd(a + 5, value);
    atomicSub(a + 6, value);
    atomicAdd_system(a + 7, 1);
    atomicInc(b + 5, 16);
    atomicDec(b + 6, 16);
    atomicAdd(d + 5, value);
}

// run: in_shared<<<1, 96>>>(out i32 out[8], out f64 reals[2])
__global__ void in_shared(int *out, double *reals)
{
    __shared__ int cells[8];
    __shared__ float single;
    __shared__ double wide;
    int t = threadIdx.x;
    if (t < 8)
        cells[t] = 1000 * t - 1;
    single = wide = 0;
    __syncthreads();
    every_integer_atomic<int>(cells, t * 2654435761u);
    atomicAdd_block(cells + 5, t);
    atomicInc((unsigned *)cells + 6, 40);
    atomicDec((unsigned *)cells + 7, 40);
    atomicAdd(&single, t * 0.25f);
    atomicAdd(&wide, t * 1e10);
    __syncthreads();
    if (t < 8)
        out[t] = cells[t];
    if (t < 2)
        reals[t] = t ? single : wide;
}

// run: old_values<<<1, 8>>>(inout iota i32 cells[8], out i32 old[8x5], zero f32 tiny[8], zero u32 pairs[4])
__global__ void old_values(int *cells, int *old, float *tiny, unsigned short *pairs)
{
    int t = threadIdx.x;
    old[t] = atomicCAS(cells + t, t & ~1, 50);
    old[8 + t] = atomicExch(cells + t, -t);
    old[16 + t] = atomicMax(cells + t, -3);
    old[24 + t] = atomicInc((unsigned *)cells + t, 5);
    old[32 + t] = atomicCAS(pairs + t, (unsigned short)(t % 3), (unsigned short)(t + 1));
    atomicAdd(tiny + t, t * 3e-39f); /* Global atomics flush subnormal floats. */
}

// run: float_maximum<<<4, 64>>>(random f32 in[256], zero f32 most[1])
__global__ void float_maximum(const float *in, float *most)
{
    float value = in[blockIdx.x * 64 + threadIdx.x];
    for (int seen = 0, assumed = 1; seen != assumed;) {
        assumed = seen;
        seen = atomicCAS((int *)most, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    }
}

// run: lock_in_a_warp<<<2, 48>>>(zero i32 lock[1], zero i32 total[1])
__global__ void lock_in_a_warp(int *lock, volatile int *total)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *total += threadIdx.x;
    __threadfence();
    atomicExch(lock, 0);
}

// run: relay_in_a_warp<<<1, 64>>>(out i32 order[64])
__global__ void relay_in_a_warp(int *order)
{
    __shared__ int turn;
    if (threadIdx.x == 0)
        turn = 63;
    __syncthreads();
    while (atomicAdd(&turn, 0) != threadIdx.x)
        __nanosleep(20);
    order[threadIdx.x] = atomicSub(&turn, 1);
}

// run: last_block_sums<<<8, 32>>>(random i32 in[256], scratch i32 partial[8], zero u32 done[1], out i32 sum[1])
__global__ void last_block_sums(const int *in, volatile int *partial, unsigned *done, int *sum)
{
    __shared__ bool is_last;
    int mine = __reduce_add_sync(~0u, in[blockIdx.x * 32 + threadIdx.x]);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = mine;
        __threadfence();
        is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) {
        int total = __reduce_add_sync(~0u, threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0);
        if (threadIdx.x == 0)
            *sum = total;
    }
}
