/* Which lanes run together again, seen through __activemask. */

/* Work that is too long to become a predicate. */
__device__ int churn(int x)
{
#pragma unroll 1
    for (int i = 0; i <= x % 3; i++)
        x += 3 * (x / (i + 2));
    return x;
}

// run: after_if<<<1, 32>>>(out u32 masks[64], inout random i32 data[32])
__global__ void after_if(unsigned *masks, int *data)
{
    int t = threadIdx.x;
    if (t % 3) {
        masks[t] = __activemask();
        data[t] = churn(data[t]);
    }
    masks[32 + t] = __activemask();
}

// run: after_early_return<<<1, 32>>>(out u32 masks[32], inout random i32 data[32])
__global__ void after_early_return(unsigned *masks, int *data)
{
    int t = threadIdx.x;
    if (t % 2) {
        if (data[t] > 60)
            return;
        data[t] = churn(data[t]);
    }
    masks[t] = __activemask();
}

// run: after_uneven_loop<<<1, 32>>>(out u32 masks[64], inout random i32 data[32])
__global__ void after_uneven_loop(unsigned *masks, int *data)
{
    int t = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < t % 5; i++) {
        masks[t] = __activemask();
        data[t] += i;
    }
    masks[32 + t] = __activemask();
}

// run: after_break<<<1, 32>>>(out u32 masks[64], random i32 data[64], 8)
__global__ void after_break(unsigned *masks, const int *data, int n)
{
    int t = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        if (data[t + i] > 80)
            break;
        masks[t] = __activemask();
    }
    masks[32 + t] = __activemask();
}

// run: after_continue<<<1, 32>>>(out u32 masks[64], inout random i32 data[32], 4)
__global__ void after_continue(unsigned *masks, int *data, int n)
{
    int t = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        masks[t] = __activemask();
        if ((t + i) % 3 == 0)
            continue;
        data[t] = churn(data[t]);
        masks[32 + t] = __activemask();
    }
}

// run: after_return_in_a_loop<<<1, 32>>>(out u32 masks[32], random i32 data[64])
__global__ void after_return_in_a_loop(unsigned *masks, const int *data)
{
    int t = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < t % 6; i++)
        if (data[t + i] > 85)
            return;
    masks[t] = __activemask();
}

// run: after_short_circuit<<<1, 32>>>(out u32 masks[64], random i32 data[32])
__global__ void after_short_circuit(unsigned *masks, const int *data)
{
    int t = threadIdx.x;
    if (t % 4 == 0 || churn(data[t]) % 2)
        masks[t] = __activemask();
    masks[32 + t] = __activemask();
}

__device__ __noinline__ unsigned mask_in_call(int x)
{
    return x > 70 ? 0 : churn(x) >= 0 ? __activemask() : 1;
}

// run: after_call<<<1, 32>>>(out u32 masks[64], random i32 data[32])
__global__ void after_call(unsigned *masks, const int *data)
{
    int t = threadIdx.x;
    if (t % 4)
        masks[t] = mask_in_call(data[t]);
    masks[32 + t] = __activemask();
}
