#include "grading/measurements.h"

#include "engine/sim/counters.h"

#define COLUMN(name) #name,

const char *const measurement_columns[] = {
    "format",        "family",        "stage",           "size",
    "block",         "backend",       "device",          "status",
    "message",       "result",        "error",           "time_source",
    "kernel_ms",     "kernel_spread", "samples",         "h2d_ms",
    "d2h_ms",        "alloc_ms",      "total_ms",        "cpu_ms",
    "cpu_serial_ms", "h2d_bytes",     "d2h_bytes",       "gflops",
    "cycles",        "occupancy",     "occupancy_limit", "registers",
    "shared_bytes",  "bound",         "compiler",        COUNTERS(COLUMN) NULL,
};
