/* confine.h - shuts the calling process in, for good. `#include` would otherwise read any file. */
#ifndef WARPLAB_CONFINE_H
#define WARPLAB_CONFINE_H
#include <stdbool.h>

/* Limits processor time and memory, and leaves only `readable_folder` (or with NULL, nothing) open.
 * Returns false where Linux has no Landlock: the limits then hold, but files stay within reach. */
bool confine(const char *readable_folder);
#endif
