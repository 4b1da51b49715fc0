/* Cooperative groups. One case, as their headers are slow to compile. */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

// run: tiles<<<2, 64>>>(random i32 in[128], out i32 tiled[128x5])
// then: coalesced<<<1, 64>>>(in, out i32 grouped[64x3])
// then: copy_together<<<2, 64>>>(in, out i32 copied[128])
__global__ void tiles(const int *in, int *out)
{
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    int i = block.group_index().x * block.size() + block.thread_rank(), value = in[i];
    out[i] = cg::reduce(warp, value, cg::plus<int>());
    out[128 + i] = cg::reduce(eight, (float)value, cg::greater<float>());
    out[256 + i] = cg::inclusive_scan(eight, value);
    eight.sync();
    out[384 + i] = eight.shfl_down(value, 1) + 1000 * eight.meta_group_rank();
    block.sync();
    out[512 + i] = eight.ballot(value % 2);
}

__global__ void coalesced(const int *in, int *out)
{
    int t = threadIdx.x, value = in[t];
    auto alike = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), value % 4);
    out[t] = cg::reduce(alike, value, cg::plus<int>());
    __syncwarp();
    if (value % 3) {
        cg::coalesced_group active = cg::coalesced_threads();
        out[64 + t] = 100 * active.size() + active.thread_rank();
        out[128 + t] = active.shfl(value, 1);
    }
}

__global__ void copy_together(const int *in, int *out)
{
    __shared__ int staged[64];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, staged, in + blockIdx.x * 64, sizeof staged);
    cg::wait(block);
    out[blockIdx.x * 64 + threadIdx.x] = staged[63 - threadIdx.x];
}
