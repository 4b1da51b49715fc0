/* approximate.h - the instructions that the GPU only approximates. Here they use nothing but IEEE arithmetic,
 * unlike the C library's functions, and so give the same bits on every CPU. */
#ifndef WARPLAB_APPROXIMATE_H
#define WARPLAB_APPROXIMATE_H

/* Good to about 12 digits, within the range of a float. */
double portable_exp2(double x);
double portable_tanh(double x);
#endif
