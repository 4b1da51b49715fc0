/* clock.h - time that only goes forward, and the summary of repeated timings. */
#ifndef WARPLAB_CLOCK_H
#define WARPLAB_CLOCK_H
#include <stddef.h>

double clock_ms(void);

struct summary {
    double median;
    double spread; /* The interquartile range, as a share of the median. */
};

struct summary summarise(const double *samples, size_t count); /* `count` is at least 1. */
#endif
