/* Threads that share memory safely. None may be called a race. */

// run: neighbouring_bytes<<<3, 33>>>(out u8 result[99], out u8 shorts[198])
__global__ void neighbouring_bytes(char *result, short *shorts)
{
    __shared__ char staged[33];
    int i = blockIdx.x * 33 + threadIdx.x;
    staged[threadIdx.x] = i;
    __syncthreads();
    result[i] = staged[32 - threadIdx.x];
    shorts[i] = result[i] + 1;
}

// run: one_value_from_all<<<4, 64>>>(random i32 source[256], zero i32 found[1], out i32 result[256])
__global__ void one_value_from_all(const int *source, int *found, int *result)
{
    __shared__ int base;
    int i = blockIdx.x * 64 + threadIdx.x;
    base = blockIdx.x;
    if (source[i] > 50)
        *found = 1;
    __syncthreads();
    result[i] = base;
}

// run: sieve<<<2, 16>>>(zero u8 composite[1000], 1000)
__global__ void sieve(bool *composite, int n)
{
    int factor = blockIdx.x * 16 + threadIdx.x + 2;
    for (int i = factor * factor; i < n; i += factor)
        composite[i] = true;
}

// run: last_warp_with_syncwarp<<<2, 64>>>(random i32 source[128], out i32 result[2])
__global__ void last_warp_with_syncwarp(const int *source, int *result)
{
    __shared__ int part[64];
    int t = threadIdx.x, sum = part[t] = source[blockIdx.x * 64 + t];
    __syncthreads();
    if (t >= 32)
        return;
    for (int s = 32; s > 0; s /= 2) {
        sum += part[t + s];
        __syncwarp();
        part[t] = sum;
        __syncwarp();
    }
    if (t == 0)
        result[blockIdx.x] = sum;
}

// run: syncwarp_by_halves<<<1, 64>>>(out i32 result[64])
__global__ void syncwarp_by_halves(int *result)
{
    __shared__ int staged[64];
    staged[threadIdx.x] = threadIdx.x;
    __syncwarp(threadIdx.x & 16 ? 0xffff0000 : 0xffff);
    result[threadIdx.x] = staged[threadIdx.x ^ 15];
}

/* Lane 0 reaches lane 2 only through lane 1. */
// run: syncwarp_in_a_chain<<<1, 3>>>(out i32 result[1])
__global__ void syncwarp_in_a_chain(int *result)
{
    __shared__ volatile int message;
    if (threadIdx.x == 0)
        message = 7;
    if (threadIdx.x < 2)
        __syncwarp(3);
    if (threadIdx.x > 0)
        __syncwarp(6);
    if (threadIdx.x == 2)
        *result = message;
}

// run: two_buffers_one_barrier<<<1, 64>>>(out i32 result[64], 7)
__global__ void two_buffers_one_barrier(int *result, int rounds)
{
    __shared__ int staged[2][64];
    int value = threadIdx.x;
    for (int i = 0; i < rounds; i++) {
        staged[i % 2][threadIdx.x] = value;
        __syncthreads();
        value += staged[i % 2][(threadIdx.x + 33) % 64];
    }
    result[threadIdx.x] = value;
}

// run: reverse_within_block<<<3, 64>>>(inout iota i32 cells[192])
// then: reverse_within_block<<<2, 96>>>(cells)
__global__ void reverse_within_block(int *cells)
{
    int *mine = cells + blockIdx.x * blockDim.x, value = mine[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
    mine[threadIdx.x] = value;
}

// run: slots_from_a_counter<<<4, 64>>>(random i32 source[256], zero i32 count[1], out i32 kept[256])
__global__ void slots_from_a_counter(const int *source, int *count, int *kept)
{
    int value = source[blockIdx.x * 64 + threadIdx.x];
    if (value % 2)
        kept[atomicAdd(count, 1)] = value;
}

/* One thread holds the lock for its block, and barriers carry the order to the others. */
// run: lock_for_a_block<<<6, 64>>>(zero i32 lock[1], zero i32 totals[64])
__global__ void lock_for_a_block(int *lock, int *totals)
{
    if (threadIdx.x == 0) {
        while (atomicCAS(lock, 0, 1) != 0) {
        }
        __threadfence();
    }
    __syncthreads();
    totals[threadIdx.x] += blockIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicExch(lock, 0);
    }
}

// run: lock_for_each_bucket<<<3, 64>>>(below4 i32 keys[192], zero i32 locks[4], zero i32 totals[4])
__global__ void lock_for_each_bucket(const int *keys, int *locks, int *totals)
{
    int key = keys[blockIdx.x * 64 + threadIdx.x];
    for (bool done = false; !done;) {
        if (atomicExch(locks + key, 1) == 0) {
            __threadfence();
            totals[key] += threadIdx.x;
            __threadfence();
            atomicExch(locks + key, 0);
            done = true;
        }
    }
}

// run: lock_in_shared<<<2, 96>>>(out i32 result[2])
__global__ void lock_in_shared(int *result)
{
    __shared__ int lock, total;
    if (threadIdx.x == 0)
        lock = total = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence_block();
    total += threadIdx.x;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    result[blockIdx.x] = total;
}

// run: chained_scan<<<8, 32>>>(zero i32 ready[9], zero i32 carried[9])
__global__ void chained_scan(int *ready, int *carried)
{
    if (threadIdx.x == 0) {
        while (blockIdx.x > 0 && atomicAdd(ready + blockIdx.x, 0) == 0) {
        }
        __threadfence();
        carried[blockIdx.x + 1] = carried[blockIdx.x] + blockIdx.x;
        __threadfence();
        atomicAdd(ready + blockIdx.x + 1, 1);
    }
}

/* The CUDA programming guide's way to build an atomic: the plain read is only a first guess. */
// run: guess_then_swap<<<4, 32>>>(random f64 source[128], zero f64 total[1])
__global__ void guess_then_swap(const double *source, unsigned long long *total)
{
    double value = source[blockIdx.x * 32 + threadIdx.x];
    unsigned long long seen = *total, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(total, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
    } while (seen != assumed);
}
