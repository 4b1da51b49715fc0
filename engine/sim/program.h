/* program.h - a kernel's PTX, decoded once for running. */
#ifndef WARPLAB_PROGRAM_H
#define WARPLAB_PROGRAM_H
#include "engine/sim/regions.h"

#define OPCODES(X)                                                                                           \
    X(ret)                                                                                                   \
    X(exit)                                                                                                  \
    X(bra)                                                                                                   \
    X(bar)                                                                                                   \
    X(barrier)                                                                                               \
    X(membar)                                                                                                \
    X(ld)                                                                                                    \
    X(st)                                                                                                    \
    X(atom)                                                                                                  \
    X(tex)                                                                                                   \
    X(shfl)                                                                                                  \
    X(vote)                                                                                                  \
    X(mov)                                                                                                   \
    X(cvta)                                                                                                  \
    X(cvt)                                                                                                   \
    X(add)                                                                                                   \
    X(sub)                                                                                                   \
    X(mul)                                                                                                   \
    X(mad)                                                                                                   \
    X(fma)                                                                                                   \
    X(div)                                                                                                   \
    X(rem)                                                                                                   \
    X(neg)                                                                                                   \
    X(abs)                                                                                                   \
    X(min)                                                                                                   \
    X(max)                                                                                                   \
    X(and)                                                                                                   \
    X(or)                                                                                                    \
    X(xor)                                                                                                   \
    X(not )                                                                                                  \
    X(shl)                                                                                                   \
    X(shr)                                                                                                   \
    X(setp)                                                                                                  \
    X(selp)                                                                                                  \
    X(sqrt)                                                                                                  \
    X(rcp)                                                                                                   \
    X(popc)                                                                                                  \
    X(clz)                                                                                                   \
    X(brev)                                                                                                  \
    X(bfi)                                                                                                   \
    X(bfe)                                                                                                   \
    X(copysign)
#define OPCODE(name) OP_##name,
enum opcode { OPCODES(OPCODE) OP_UNSUPPORTED };

#define MODIFIERS(X)                                                                                         \
    X(eq)                                                                                                    \
    X(ne)                                                                                                    \
    X(lt)                                                                                                    \
    X(le)                                                                                                    \
    X(gt)                                                                                                    \
    X(ge)                                                                                                    \
    X(equ)                                                                                                   \
    X(neu)                                                                                                   \
    X(ltu)                                                                                                   \
    X(leu)                                                                                                   \
    X(gtu)                                                                                                   \
    X(geu)                                                                                                   \
    X(num)                                                                                                   \
    X(nan)                                                                                                   \
    X(lo)                                                                                                    \
    X(hi)                                                                                                    \
    X(wide)                                                                                                  \
    X(rn)                                                                                                    \
    X(rni)                                                                                                   \
    X(rzi)                                                                                                   \
    X(rmi)                                                                                                   \
    X(rpi)                                                                                                   \
    X(add)                                                                                                   \
    X(min)                                                                                                   \
    X(max)                                                                                                   \
    X(and)                                                                                                   \
    X(or)                                                                                                    \
    X(exch)                                                                                                  \
    X(cas)                                                                                                   \
    X(up)                                                                                                    \
    X(down)                                                                                                  \
    X(bfly)                                                                                                  \
    X(idx)                                                                                                   \
    X(ballot)                                                                                                \
    X(all)                                                                                                   \
    X(any)                                                                                                   \
    X(to)                                                                                                    \
    X(sync)                                                                                                  \
    X(warp)                                                                                                  \
    X(uni)                                                                                                   \
    X(nc)                                                                                                    \
    X(volatile)                                                                                              \
    X(gl)                                                                                                    \
    X(v2)                                                                                                    \
    X(v4)                                                                                                    \
    X(1d)                                                                                                    \
    X(2d)
#define MODIFIER(name) MOD_##name,
enum modifier { MODIFIERS(MODIFIER) };

/* The first registers hold threadIdx, blockDim, blockIdx and gridDim, and then a place for results nobody
 * wants. */
enum { REGISTER_TID = 0, REGISTER_NTID = 3, REGISTER_CTAID = 6, REGISTER_NCTAID = 9, REGISTER_SINK = 12 };
enum { NO_REGISTER = -1, OPERAND_LIMIT = 8 };

/* Its value is the register's, if it has one, plus the constant. */
struct operand {
    int reg;
    uint64_t constant;
};

struct instruction {
    enum opcode opcode;
    uint64_t modifiers;
    enum ptx_space space;
    struct ptx_type type, source_type;
    struct operand guard, operands[OPERAND_LIMIT]; /* Lists and addresses are spread out in order. */
    bool guard_is_negated;
    int operand_count;
    int result_count; /* How many operands the first one was spread over. */
    const struct ptx_instruction *source;
};

struct program {
    struct instruction *instructions;
    size_t instruction_count;
    const char **register_names;
    size_t register_count;
};

/* An instruction that cannot be decoded becomes OP_UNSUPPORTED, and faults if it is reached. */
struct program program_decode(const struct ptx_function *function, const struct regions *regions);
void program_free(struct program *program);

#define HAS(instruction, modifier) ((instruction)->modifiers >> MOD_##modifier & 1)
#endif
