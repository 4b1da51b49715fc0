/* locations.h - the .loc and .file directives, and from them the user's line for each instruction. */
#ifndef WARPLAB_LOCATIONS_H
#define WARPLAB_LOCATIONS_H
#include "engine/ptx/ptx.h"

enum { FILE_LIMIT = 1024, NO_LOCATION = -1 };

struct position {
    uint64_t file, line, column;
};

struct location {
    struct position position;
    int caller; /* The location that this one was inlined at. */
};

struct locations {
    struct location *items;
    size_t count;
    const char *files[FILE_LIMIT];
};

/* Both return an index into the items. */
int locations_add(struct locations *locations, struct position position, int caller);
int locations_find_caller(struct locations *locations, struct position position);

/* Call once all the files are known. */
void locations_place(const struct locations *locations, struct ptx_function *function);
#endif
