/* One warp makes one load and one store of each kind, where `places` says. A lane at -1 sits out.
 * The accesses are inline PTX, so that each stays one instruction of the width asked for. */
enum { SHARED_BYTES = 32768 };

#define ACCESS(operation, space, operands)                                                                   \
    asm volatile("{ .reg .pred p; setp.ge.s32 p, %5, 0; @p " operation space TYPE " " operands "; }"         \
                 : "+r"(value.x), "+r"(value.y), "+r"(value.z), "+r"(value.w)                                \
                 : "l"(address), "r"(place)                                                                  \
                 : "memory")

#if WIDTH == 1
#define TYPE ".u8"
#elif WIDTH == 2
#define TYPE ".u16"
#elif WIDTH == 4
#define TYPE ".u32"
#elif WIDTH == 8
#define TYPE ".v2.u32"
#define VALUE "{%0, %1}"
#else
#define TYPE ".v4.u32"
#define VALUE "{%0, %1, %2, %3}"
#endif
#ifndef VALUE
#define VALUE "%0"
#endif

#define LOAD(space) ACCESS("ld", space, VALUE ", [%4]")
#define STORE(space) ACCESS("st", space, "[%4], " VALUE)

/* Global to shared, then shared to global. */
__global__ void direct(const int *places, const char *in, char *out)
{
    __shared__ __align__(128) char staged[SHARED_BYTES];
    const int place = places[threadIdx.x];
    uint4 value = {};
    size_t address = __cvta_generic_to_global(in) + place * WIDTH;

    LOAD(".global");
    address = __cvta_generic_to_shared(staged) + place * WIDTH;
    STORE(".shared");
    __syncthreads();
    value = {};
    LOAD(".shared");
    address = __cvta_generic_to_global(out) + place * WIDTH;
    STORE(".global");
}

/* The same through generic addresses. Lanes in `in_shared` stage their value in shared memory and the rest
 * in global memory, so no compiler can know the space. */
__global__ void generic(const int *places, const char *in, char *out, char *spare, unsigned in_shared)
{
    __shared__ __align__(128) char staged[SHARED_BYTES];
    const int place = places[threadIdx.x];
    uint4 value = {};
    const char *address = in + place * WIDTH;

    LOAD("");
    address = (in_shared >> threadIdx.x & 1 ? staged : spare) + place * WIDTH;
    STORE("");
    __syncthreads();
    value = {};
    LOAD("");
    address = out + place * WIDTH;
    STORE("");
}
