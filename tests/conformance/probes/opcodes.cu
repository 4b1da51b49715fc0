/* Applies each of PROBES, which opcodes.lua defines, to edge values. Operands and results travel as bits. */
typedef unsigned long long bits;
enum { EDGES = 32, SAMPLES = EDGES * EDGES };

/* Picks as `operand` in opcodes.lua does. */
#define OPERANDS(n, arity, first, second, third, fourth)                                                     \
    [[maybe_unused]] const bits a = tables[first * SAMPLES + (arity == 1 ? i : i % EDGES)],                  \
                                b = tables[second * SAMPLES + (i / EDGES + i) % EDGES],                      \
                                c = tables[third * SAMPLES + (i / EDGES * 3 + i * 5 + 1) % EDGES],           \
                                d = tables[fourth * SAMPLES + (i / EDGES * 7 + i * 2) % EDGES];              \
    bits &result = results[n * gridDim.x * blockDim.x + i]

#define PTX(text) asm volatile(text : "=l"(result) : "l"(a), "l"(b), "l"(c), "l"(d))

__device__ float f32(bits value) { return __uint_as_float(value); }
__device__ double f64(bits value) { return __longlong_as_double(value); }
__device__ bits bits_of(float value) { return __float_as_uint(value); }
__device__ bits bits_of(double value) { return __double_as_longlong(value); }

__global__ void probe(bits *results, const bits *tables)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    PROBES
}
