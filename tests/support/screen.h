/* screen.h - the real interface on a curses screen that goes nowhere, read back cell by cell.
 * The work folder is `work` in the test's own. */
#ifndef WARPLAB_TEST_SCREEN_H
#define WARPLAB_TEST_SCREEN_H
#include "tests/support/support.h"
#include "tui/app.h"

struct app *screen_open(int columns, int rows); /* In the terminal and locale that the environment names. */
void screen_close(void);
void screen_resize(int columns, int rows);

void press(const char *keys); /* Each byte is a key. */
void press_key(int key);
void click(const char *text); /* On the first place that shows it. */
void click_cell(int index);   /* Counting along the rows, and round again. */
void settle(void);            /* Notices saves, and serves the jobs until none is left. */

const char *screen_text(void); /* Lines with no spaces at their ends. */
bool is_reversed(const char *text);
int colour_of(const char *text); /* -1 for the terminal's own. */

#define assert_screen(expected) assert_string_equal(screen_text(), expected)
#define assert_shows(part) assert_shows_at(part, __FILE__, __LINE__)
void assert_shows_at(const char *part, const char *file, int line);
#define assert_hides(part) assert_null(strstr(screen_text(), part))
#endif
