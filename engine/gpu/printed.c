#include "engine/gpu/printed.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/backend.h"

void printed_start(void)
{
    const int memory = memfd_create("printed", 0);

    fflush(stdout);
    dup2(memory, STDOUT_FILENO);
    close(memory);
}

void printed_collect(json_t *outcome)
{
    char *text = allocate(PRINTED_LIMIT + 1, 1);

    fflush(stdout);
    if (pread(STDOUT_FILENO, text, PRINTED_LIMIT, 0) > 0)
        set_text(outcome, "printed", text);
    free(text);
}
