/* Microbenchmarks: each kernel leans on one part of the card, to give the profile one of its numbers. */

__global__ void empty() {}

enum Operation {
    FMA,
    MULTIPLY,
    LOGIC,
    DIVIDE,
    REMAINDER_64,
    REAL_DIVIDE,
    ROOT,
    SINE,
    DOUBLE_FMA,
    DOUBLE_DIVIDE,
    SHUFFLE,
    BARRIER
};

template <int OPERATION> struct Value {
    using Type = float;
};
template <> struct Value<MULTIPLY> {
    using Type = unsigned;
};
template <> struct Value<LOGIC> {
    using Type = unsigned;
};
template <> struct Value<DIVIDE> {
    using Type = unsigned;
};
template <> struct Value<REMAINDER_64> {
    using Type = unsigned long long;
};
template <> struct Value<DOUBLE_FMA> {
    using Type = double;
};
template <> struct Value<DOUBLE_DIVIDE> {
    using Type = double;
};

template <int OPERATION, typename T> __device__ T apply(T x, T y)
{
    if constexpr (OPERATION == LOGIC)
        return max(x ^ y, x >> 3);
    else if constexpr (OPERATION == DIVIDE)
        return 0x7fffffffu / x + y;
    else if constexpr (OPERATION == REMAINDER_64)
        return 0x7fffffffffffull % x + y;
    else if constexpr (OPERATION == REAL_DIVIDE || OPERATION == DOUBLE_DIVIDE)
        return y / x;
    else if constexpr (OPERATION == ROOT)
        return sqrtf(x);
    else if constexpr (OPERATION == SINE)
        return __sinf(x);
    else if constexpr (OPERATION == SHUFFLE)
        return __shfl_xor_sync(~0u, x, 1);
    else if constexpr (OPERATION == BARRIER)
        __syncthreads();
    return x * x + y;
}

/* One chain in one warp shows an operation's latency; several in many warps show its throughput. */
template <int OPERATION, int CHAINS> __global__ void arithmetic(float *out, int rounds, int operand)
{
    using T = typename Value<OPERATION>::Type;
    T x[CHAINS], sum = 0;

    for (int chain = 0; chain < CHAINS; chain++)
        x[chain] = threadIdx.x + chain + 1;
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < 16; i++)
            x[i % CHAINS] = apply<OPERATION, T>(x[i % CHAINS], operand);
    for (int chain = 0; chain < CHAINS; chain++)
        sum += x[chain];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

template <typename T> __global__ void copy(T *out, const T *in, int read_stride, int write_stride)
{
    const size_t i = blockIdx.x * blockDim.x + threadIdx.x;

    out[i * write_stride] = in[i * read_stride];
}

/* `zeros` only makes each load wait for the one before. */
__global__ void chase(int *out, const int *zeros, int steps, int stride, int mask)
{
    int at = 0;

    for (int i = 0; i < steps; i++)
        at = (at + zeros[at] + stride) & mask;
    *out = at;
}

enum Place { GLOBAL, TEXTURE, SHARED, SHARED_ATOMIC, GLOBAL_ATOMIC, CONSTANT };
enum { TABLE = 2048 };
__constant__ int constants[TABLE] = { 1 };

/* Walks again and again over `mask` + 1 words, with neighbouring threads `stride` apart. */
template <int PLACE>
__global__ void visit(int *out, int *words, cudaTextureObject_t texture, int rounds, int stride, int mask)
{
    __shared__ int table[TABLE];
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;

    if constexpr (PLACE == SHARED || PLACE == SHARED_ATOMIC) {
        for (int i = threadIdx.x; i < TABLE; i += blockDim.x)
            table[i] = i;
        __syncthreads();
    }
#pragma unroll 8
    for (int round = 0; round < rounds; round++) {
        const int at = ((thread + round * 1056) * stride) & mask;
        if constexpr (PLACE == GLOBAL)
            sum += words[at];
        else if constexpr (PLACE == TEXTURE)
            sum += tex1Dfetch<int>(texture, at);
        else if constexpr (PLACE == SHARED)
            sum += table[at];
        else if constexpr (PLACE == SHARED_ATOMIC)
            atomicOr(&table[at], thread);
        else if constexpr (PLACE == GLOBAL_ATOMIC)
            atomicAdd(&words[at], thread);
        else
            sum += constants[at];
    }
    out[thread] = sum;
}
