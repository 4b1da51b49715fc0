/* OpenMP's idle threads spin by default. On a busy laptop or under a CPU quota they then take the time of the
 * thread that they wait for, and a loop of microseconds lasts milliseconds. The only control is a variable
 * that the library reads as the program starts, so this has to run even earlier. */
#include <stdlib.h>

__attribute__((constructor(101))) static void let_idle_threads_sleep(void)
{
    setenv("OMP_WAIT_POLICY", "passive", 0);
}
