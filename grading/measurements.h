/* measurements.h - the columns of the measurements CSV, which docs/csv.md explains. */
#ifndef WARPLAB_MEASUREMENTS_H
#define WARPLAB_MEASUREMENTS_H

extern const char *const measurement_columns[]; /* Ends with NULL. */
#endif
