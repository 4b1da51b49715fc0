/* Races in global memory. */

// run: plain_sum<<<1, 32>>>(random f32 source[32], zero f32 total[1])
// finds: race total
__global__ void plain_sum(const float *source, float *total)
{
    *total += source[threadIdx.x]; // here
}

/* Every lane stores the same value, but each has read what another writes. */
// run: plain_count<<<1, 32>>>(zero i32 count[1])
// finds: race count
__global__ void plain_count(int *count)
{
    ++*count; // here
}

// run: sum_across_blocks<<<8, 32>>>(zero i32 total[1])
// finds: race total
__global__ void sum_across_blocks(int *total)
{
    if (threadIdx.x == 0)
        *total += blockIdx.x + 1; // here
}

// run: forgot_the_block<<<2, 32>>>(out i32 result[64])
// finds: race result
__global__ void forgot_the_block(int *result)
{
    result[threadIdx.x] = blockIdx.x; // here
}

// run: barrier_across_blocks<<<2, 32>>>(zero i32 staged[64], out i32 result[64])
// finds: race staged
__global__ void barrier_across_blocks(int *staged, int *result)
{
    int i = blockIdx.x * 32 + threadIdx.x;
    staged[i] = i + 1; // here
    __syncthreads();
    int value = staged[i % 32]; // here
    result[i] = value;
}

/* The read comes first in any run in block order, and the write is 199 blocks later. */
// run: read_before_a_distant_write<<<200, 32>>>(zero i32 cell[1], out i32 result[1])
// finds: race cell
__global__ void read_before_a_distant_write(int *cell, int *result)
{
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        int value = *cell; // here
        *result = value;
    }
    if (blockIdx.x == 199 && threadIdx.x == 7)
        *cell = 5; // here
}

// run: stencil_in_place<<<2, 64>>>(inout random f32 cells[130])
// finds: race cells
__global__ void stencil_in_place(float *cells)
{
    int i = blockIdx.x * 64 + threadIdx.x + 1;
    cells[i] = (cells[i - 1] + cells[i + 1]) / 2; // here
}

// run: plain_maximum<<<2, 32>>>(iota i32 source[64], zero i32 most[1])
// finds: race most
__global__ void plain_maximum(const int *source, int *most)
{
    int value = source[blockIdx.x * 32 + threadIdx.x];
    if (value > *most)
        *most = value; // here
}

// run: cleared_by_one_block<<<4, 32>>>(zero i32 total[1])
// finds: race total
__global__ void cleared_by_one_block(int *total)
{
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *total = 0; // here
    __syncthreads();
    atomicAdd(total, 1); // here
}

// run: count_read_back<<<2, 32>>>(zero i32 count[1], out i32 result[64])
// finds: race count
__global__ void count_read_back(int *count, int *result)
{
    atomicAdd(count, 1); // here
    int place = *count;  // here
    result[blockIdx.x * 32 + threadIdx.x] = place;
}

// run: lock_without_fences<<<4, 1>>>(zero i32 lock[1], zero i32 total[1])
// finds: race total
__global__ void lock_without_fences(int *lock, int *total)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    *total += 1; // here
    atomicExch(lock, 0);
}

// run: different_locks<<<2, 1>>>(zero i32 locks[2], zero i32 total[1])
// finds: race total
__global__ void different_locks(int *locks, int *total)
{
    while (atomicCAS(locks + blockIdx.x, 0, 1) != 0) {
    }
    __threadfence();
    *total += 1; // here
    __threadfence();
    atomicExch(locks + blockIdx.x, 0);
}

// run: atomic_for_one_block<<<2, 32>>>(zero i32 count[1])
// finds: race _block
__global__ void atomic_for_one_block(int *count)
{
    atomicAdd_block(count, 1); // here
}

// run: a_counter_for_each_block<<<2, 64>>>(zero i32 counts[2])
__global__ void a_counter_for_each_block(int *counts) { atomicAdd_block(&counts[blockIdx.x], 1); }
