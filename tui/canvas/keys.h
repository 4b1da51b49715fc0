/* keys.h - a key is a character, or one of these. */
#ifndef WARPLAB_KEYS_H
#define WARPLAB_KEYS_H

enum {
    PRESS_NONE = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 27,
    PRESS_BACKSPACE = 127,
    PRESS_UP = 0x110000, /* Past the last character. */
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_BACK_TAB,
    PRESS_REDRAW, /* The size changed, or the program came back from being suspended. */
    PRESS_PICK,   /* Add the number of the item that was clicked. */
};
#endif
