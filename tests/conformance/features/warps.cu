/* What the lanes of a warp, and the warps of a block, do together. */

// run: shuffles<<<1, 32>>>(out i32 out[32x25], out f64 wide[32])
__global__ void shuffles(int *out, double *wide)
{
    int lane = threadIdx.x, value = 100 + lane, *next = out + lane;
    for (int width = 2; width <= 32; width *= 2, next += 5 * 32) {
        next[0] = __shfl_sync(~0u, value, lane * 7 - 40, width);
        next[32] = __shfl_up_sync(~0u, value, 3, width);
        next[64] = __shfl_down_sync(~0u, value, 3, width);
        next[96] = __shfl_xor_sync(~0u, value, 5, width);
        next[128] = __shfl_down_sync(~0u, value, lane, width);
    }
    wide[lane] = __shfl_xor_sync(~0u, lane / 3.0, 31);
}

// run: votes<<<1, 20>>>(out u32 out[20x3])
__global__ void votes(unsigned *out)
{
    const unsigned lane = threadIdx.x, present = 0xfffff, mine = lane % 2 ? 0xaaaaa : 0x55555;
    out[lane] = __ballot_sync(present, lane % 3);
    out[20 + lane] = __ballot_sync(mine, lane > 4);
    out[40 + lane] =
        __all_sync(mine, lane != 3) + 2 * __any_sync(mine, lane == 6) + 4 * __uni_sync(mine, lane % 2);
}

// run: matches<<<1, 32>>>(out u32 out[32x4], below5 i32 keys[32])
__global__ void matches(unsigned *out, const int *keys)
{
    int lane = threadIdx.x, all_same;
    out[lane] = __match_any_sync(~0u, keys[lane]);
    out[32 + lane] = __match_any_sync(~0u, (long long)keys[lane] << 40);
    out[64 + lane] = __match_all_sync(lane < 16 ? 0xffff : 0xffff0000, lane < 20, &all_same);
    out[96 + lane] = all_same;
}

// run: redux<<<1, 32>>>(out u32 out[32x8], random i32 in[32])
__global__ void redux(unsigned *out, const int *in)
{
    const int lane = threadIdx.x, value = in[lane] - 50;
    const unsigned mask = 0xffu << (lane & 24), bits = value;
    const unsigned all[] = { (unsigned)__reduce_add_sync(mask, value),
                             (unsigned)__reduce_min_sync(mask, value),
                             (unsigned)__reduce_max_sync(mask, value),
                             __reduce_min_sync(mask, bits),
                             __reduce_max_sync(mask, bits),
                             __reduce_and_sync(mask, bits | 9),
                             __reduce_or_sync(mask, bits & 77),
                             __reduce_xor_sync(mask, bits) };
    for (int i = 0; i < 8; i++)
        out[32 * i + lane] = all[i];
}

// run: shuffle_across_branches<<<1, 32>>>(out i32 out[32], random i32 in[32])
__global__ void shuffle_across_branches(int *out, const int *in)
{
    int lane = threadIdx.x;
    if (lane % 2)
        out[lane] = __shfl_xor_sync(~0u, in[lane] / (lane + 1), 1);
    else
        out[lane] = 1000 + __shfl_xor_sync(~0u, lane, 3);
}

// run: barrier_reductions<<<1, 70>>>(out i32 out[70])
__global__ void barrier_reductions(int *out)
{
    int t = threadIdx.x, count = __syncthreads_count(t % 3 == 0);
    count += 100 * !!__syncthreads_and(t < 70) + 200 * !!__syncthreads_and(t != 69);
    out[t] = count + 400 * !!__syncthreads_or(t == 65) + 800 * !!__syncthreads_or(t > 70);
}

// run: named_barriers<<<1, 96>>>(out i32 out[32])
__global__ void named_barriers(int *out)
{
    __shared__ int passed[32];
    int lane = threadIdx.x % 32;
    if (threadIdx.x >= 64) {
        passed[lane] = lane * lane;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (threadIdx.x < 32) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[lane] = passed[31 - lane];
    }
}

// run: special_registers<<<2x1x2, 5x3x3>>>(out u32 out[180x4])
__global__ void special_registers(uint4 *out)
{
    unsigned lane, below, above, t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    asm("mov.u32 %0, %%laneid; mov.u32 %1, %%lanemask_lt; mov.u32 %2, %%lanemask_ge;"
        : "=r"(lane), "=r"(below), "=r"(above));
    out[(blockIdx.z * gridDim.x + blockIdx.x) * 45 + t] = { lane + 100 * gridDim.z, below, above,
                                                            __activemask() };
}

// run: integer_intrinsics<<<1, 64>>>(out u32 out[64x10], below2000000000 u32 in[65])
__global__ void integer_intrinsics(unsigned *out, const unsigned *in)
{
    const unsigned t = threadIdx.x, a = in[t] * 3, b = in[t + 1] * 5;
    const unsigned __int128 product = (unsigned __int128)(a * 0x100000001ull) * (b * 0x300000007ull);
    const unsigned all[] = { (unsigned)__ffs(a << t % 32),
                             __byte_perm(a, b, t * 0x1111),
                             __uhadd(a, b),
                             __funnelshift_l(a, b, t),
                             __fns(a, t % 32, 2),
                             __vadd4(a, b),
                             __vabsdiffu4(a, b),
                             __vmaxs2(a, b),
                             (unsigned)(product >> 70),
                             (unsigned)(product / (b + 1ull)) };
    for (int i = 0; i < 10; i++)
        out[64 * i + t] = all[i];
}
