/* The C++ library's pipeline and barrier for a whole block, which rest on mbarrier. */
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

// run: two_stages<<<1, 64>>>(random i32 in[256], out i32 out[64], 4)
__global__ void two_stages(const int *in, int *out, int tiles)
{
    __shared__ int staged[2][64];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cooperative_groups::this_thread_block();
    auto pipe = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int tile = 0, fetched = 0; tile < tiles; tile++) {
        for (; fetched < tiles && fetched < tile + 2; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, staged[fetched % 2], in + fetched * 64, sizeof staged[0], pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        sum = 2 * sum + staged[tile % 2][63 - threadIdx.x];
        pipe.consumer_release();
    }
    out[threadIdx.x] = sum;
}

// run: arrive_then_wait<<<1, 64>>>(out i32 out[64])
__global__ void arrive_then_wait(int *out)
{
    __shared__ int staged[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0)
        init(&barrier, blockDim.x);
    __syncthreads();
    staged[threadIdx.x] = 3 * threadIdx.x;
    barrier.wait(barrier.arrive());
    out[threadIdx.x] = staged[63 - threadIdx.x];
}
