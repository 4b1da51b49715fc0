/* Correct kernels on the C++ libraries, whose insides look like races. */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;

// run: tiles_of_two_warps<<<2, 256>>>(random i32 in[256], out i32 out[512])
__global__ void tiles_of_two_warps(const int *in, int *out)
{
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    out[blockIdx.x * 256 + threadIdx.x] = cg::reduce(tile, in[threadIdx.x], cg::plus<int>());
    tile.sync();
}

// run: acquire_and_release<<<4, 64>>>(zero i32 held[1], zero i32 count[1])
__global__ void acquire_and_release(int *held, int *count)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> lock(*held);
    while (lock.exchange(1, cuda::memory_order_acquire))
        continue;
    *count += 1;
    lock.store(0, cuda::memory_order_release);
}
