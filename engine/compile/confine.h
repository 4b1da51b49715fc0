/* confine.h - shuts the calling process in, for good. `#include` would otherwise read any file. */
#ifndef WARPLAB_CONFINE_H
#define WARPLAB_CONFINE_H
#include <stdbool.h>

struct confinement {
    bool is_confined;     /* It can read the one folder and nothing else. */
    bool is_unprivileged; /* It was root and is now nobody, so it can read at most what every user can. */
    const char *folder;   /* What the readable folder is now called. */
};

/* Limits processor time and memory, and leaves only `readable_folder` (or with NULL, nothing) open: with
 * Landlock, or else by making that folder the root, or else as nearly as a change of user can. */
struct confinement confine(const char *readable_folder);
#endif
