/* Calls that the compiler does not inline, and the stack that they need. */

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// run: recursion<<<1, 40>>>(out i32 out[40])
__global__ void recursion(int *out) { out[threadIdx.x] = fibonacci(threadIdx.x % 11); }

__device__ __noinline__ int nested_sum(const int *outer, int depth)
{
    int mine[4];
    for (int i = 0; i < 4; i++)
        mine[i] = outer[(i + depth) % 4] + depth;
    return depth == 0 ? mine[0] : nested_sum(mine, depth - 1) + mine[depth % 4];
}

// run: recursion_with_arrays<<<1, 32>>>(out i32 out[32], random i32 in[4])
__global__ void recursion_with_arrays(int *out, const int *in)
{
    out[threadIdx.x] = nested_sum(in, threadIdx.x % 5);
}

struct mixed {
    char tag;
    short small;
    double large;
    float list[3];
};

__device__ __noinline__ mixed advance(mixed m, signed char by, bool twice)
{
    m.tag -= by;
    m.small *= by;
    m.large += m.list[m.tag & 1];
    m.list[2] = twice ? 2 * m.list[0] : m.list[1];
    return m;
}

// run: structs_by_value<<<1, 32>>>(out f64 out[32])
__global__ void structs_by_value(double *out)
{
    int t = threadIdx.x;
    mixed m = advance({ (char)t, (short)(-100 * t), t / 8.0, { 1.5f, 2.5f, 0 } }, t - 16, t % 3);
    out[t] = m.tag + m.small + m.large + m.list[2];
}

__device__ int twice(int x) { return 2 * x; }
__device__ int squared(int x) { return x * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[])(int) = { twice, squared, negated };

// run: function_pointers<<<1, 32>>>(out i32 out[32])
__global__ void function_pointers(int *out) { out[threadIdx.x] = operations[threadIdx.x % 3](threadIdx.x); }

struct shape {
    __device__ virtual int area(int side) const { return side * side; }
};
struct triangle : shape {
    __device__ int area(int side) const override { return side * side / 2; }
};

__device__ __noinline__ int area_of(const shape &any, int side) { return any.area(side); }

// run: virtual_calls<<<1, 32>>>(out i32 out[32])
__global__ void virtual_calls(int *out)
{
    shape square;
    triangle half;
    out[threadIdx.x] = area_of(threadIdx.x % 2 ? square : half, threadIdx.x);
}

__device__ __noinline__ int swap_with_neighbour(int *slots, int value)
{
    slots[threadIdx.x] = value;
    __syncthreads();
    return slots[threadIdx.x ^ 33];
}

// run: barrier_in_a_call<<<1, 64>>>(out i32 out[64], scratch i32 slots[64])
__global__ void barrier_in_a_call(int *out, int *slots)
{
    __shared__ int near[64];
    out[threadIdx.x] = swap_with_neighbour(slots, 3 * swap_with_neighbour(near, threadIdx.x) + threadIdx.x);
}

// run: switch_table<<<1, 64>>>(inout random i32 data[64])
__global__ void switch_table(int *data)
{
    int x = data[threadIdx.x];
    switch (threadIdx.x % 13) {
    case 0: x = x * 7 + 1; break;
    case 1: x = 1000 / (x + 1); break;
    case 2: x ^= 0x55; /* Falls through. */
    case 3: x <<= 2; break;
    case 4: return;
    case 5: x = __popc(x); break;
    case 6: x = fibonacci(x % 7); break;
    case 7: x = __clz(x); break;
    case 8: x %= 9; break;
    case 9: x = sqrtf(x); break;
    case 10: x = __brev(x) >> 24; break;
    default: x = -x;
    }
    data[threadIdx.x] = x;
}
