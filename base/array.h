/* array.h - typed host memory: what a plan uploads, and what comes back. Shared by counting references. */
#ifndef WARPLAB_ARRAY_H
#define WARPLAB_ARRAY_H
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum element { ELEMENT_U8, ELEMENT_I32, ELEMENT_U32, ELEMENT_I64, ELEMENT_U64, ELEMENT_F32, ELEMENT_F64 };
extern const char *const element_names[]; /* "u8", "i32", ..., NULL. */
size_t element_size(enum element type);
bool element_is_real(enum element type);

#define ARRAY_BYTE_LIMIT ((size_t)8 << 30)

struct array {
    enum element type;
    size_t count;
    void *data;
    int64_t version; /* Unique to these contents, so that a worker that has them is not sent them again. */
    int references;
};

struct array *array_new(enum element type, size_t count, struct error *err); /* Zeroed. NULL if too large. */
struct array *array_share(struct array *array);
void array_release(struct array *array); /* Accepts NULL. */
size_t array_bytes(const struct array *array);

/* Call after writing to an array that a plan may have used already. */
void array_changed(struct array *array);

/* Each converts as C does, except that a real out of an integer's range gives 0. */
double array_real(const struct array *array, size_t index);
int64_t array_integer(const struct array *array, size_t index);
void array_set_real(struct array *array, size_t index, double value);
void array_set_integer(struct array *array, size_t index, int64_t value);
#endif
