/* The C++ library's pipeline and atomics. */
#include <cuda/atomic>
#include <cuda/pipeline>

// run: thread_pipeline<<<1, 64>>>(random i32 in[192], out i32 out[64])
__global__ void thread_pipeline(const int *in, int *out)
{
    __shared__ int staged[3][64];
    auto pipe = cuda::make_pipeline();
    int t = threadIdx.x, sum = 0;
    for (int stage = 0; stage < 3; stage++) {
        pipe.producer_acquire();
        cuda::memcpy_async(&staged[stage][t], in + stage * 64 + t, sizeof(int), pipe);
        pipe.producer_commit();
    }
    for (int stage = 0; stage < 3; stage++) {
        pipe.consumer_wait();
        sum = 2 * sum + staged[stage][t];
        pipe.consumer_release();
    }
    out[t] = sum;
}

// run: release_and_acquire<<<1, 64>>>(zero i32 flag[1], out i32 message[2])
__global__ void release_and_acquire(int *flag, int *message)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
    if (threadIdx.x == 63) {
        message[0] = 42;
        ready.store(1, cuda::memory_order_release);
    } else if (threadIdx.x == 0) {
        while (!ready.load(cuda::memory_order_acquire)) {
        }
        message[1] = message[0] + 1;
    }
}
