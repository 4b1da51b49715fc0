/* arithmetic.h - what one lane computes. A register holds its value in the low bits of 64. */
#ifndef WARPLAB_ARITHMETIC_H
#define WARPLAB_ARITHMETIC_H
#include "engine/sim/program.h"

uint64_t widen(uint64_t bits, struct ptx_type type); /* Extends with the sign or with zeros. */
double real_of(uint64_t bits, struct ptx_type type);

/* `in` holds the values of the operands after the first. */
uint64_t evaluate(const struct instruction *instruction, enum opcode opcode, const uint64_t *in);
#endif
