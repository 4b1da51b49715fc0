/* cupti.h - the part of CUPTI's range profiler (CUDA 12.6 and later) that the kit calls.
 * NVIDIA's header for it compiles only as C++, so the layouts are declared here. They are stable: each call
 * takes one struct that starts with its own size, and later releases only add to the end. */
#ifndef WARPLAB_CUPTI_H
#define WARPLAB_CUPTI_H
#include <cuda.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CUPTI_WELL = 0,
    CUPTI_NOT_PERMITTED = 35,
    CUPTI_RANGE_FOR_EACH_KERNEL = 1,
    CUPTI_CALLER_REPLAYS = 3,
};

/* X(our name, CUPTI's name, the last field, the fields) */
/* clang-format off */
#define CUPTI_CALLS(X)                                                                                       \
    X(initialize, cuptiProfilerInitialize, reserved, )                                                       \
    X(chip_name, cuptiDeviceGetChipName, name, size_t device; const char *name;)                             \
    X(availability, cuptiProfilerGetCounterAvailability, image,                                              \
      CUcontext context; size_t bytes; uint8_t *image;)                                                      \
    X(open_host, cuptiProfilerHostInitialize, host,                                                          \
      int profiler_type; const char *chip; const uint8_t *availability; void *host;)                         \
    X(add_metrics, cuptiProfilerHostConfigAddMetrics, count, void *host; const char **names; size_t count;)  \
    X(schedule_size, cuptiProfilerHostGetConfigImageSize, bytes, void *host; size_t bytes;)                  \
    X(schedule, cuptiProfilerHostGetConfigImage, image, void *host; size_t bytes; uint8_t *image;)           \
    X(evaluate, cuptiProfilerHostEvaluateToGpuValues, values,                                                \
      void *host; const uint8_t *data; size_t bytes, range; const char **names; size_t count;                \
      double *values;)                                                                                       \
    X(enable, cuptiRangeProfilerEnable, profiler, CUcontext context; void *profiler;)                        \
    X(disable, cuptiRangeProfilerDisable, profiler, void *profiler;)                                         \
    X(data_size, cuptiRangeProfilerGetCounterDataSize, bytes,                                                \
      void *profiler; const char **names; size_t count, most_ranges; uint32_t most_nodes; size_t bytes;)     \
    X(clear_data, cuptiRangeProfilerCounterDataImageInitialize, data,                                        \
      void *profiler; size_t bytes; uint8_t *data;)                                                          \
    X(configure, cuptiRangeProfilerSetConfig, level,                                                         \
      void *profiler; size_t schedule_bytes; const uint8_t *schedule; size_t data_bytes; uint8_t *data;      \
      int range_kind, replay_kind; size_t most_ranges; uint16_t levels, first_level; size_t pass;            \
      uint16_t level;)                                                                                       \
    X(start, cuptiRangeProfilerStart, profiler, void *profiler;)                                             \
    X(stop, cuptiRangeProfilerStop, is_done, void *profiler; size_t pass, level; uint8_t is_done;)           \
    X(decode, cuptiRangeProfilerDecodeData, dropped, void *profiler; size_t dropped;)                        \
    X(count_ranges, cuptiRangeProfilerGetCounterDataInfo, ranges, const uint8_t *data; size_t bytes, ranges;)
/* clang-format on */

#define CUPTI_STRUCT(call, symbol, last, ...)                                                                \
    struct cupti_##call {                                                                                    \
        size_t struct_bytes;                                                                                 \
        void *reserved;                                                                                      \
        __VA_ARGS__                                                                                          \
    };
CUPTI_CALLS(CUPTI_STRUCT)
#undef CUPTI_STRUCT
#endif
