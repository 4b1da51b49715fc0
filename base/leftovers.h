/* leftovers.h - drafts and scratch folders, which are removed if a signal such as Ctrl-C ends the program. */
#ifndef WARPLAB_LEFTOVERS_H
#define WARPLAB_LEFTOVERS_H

/* A program that ignores or handles a signal itself is left to do so. */
void leftovers_add(const char *path);
void leftovers_drop(const char *path);

/* Removes them all, and ends the program as that signal would. */
void leftovers_end_program(int signal_number);
#endif
