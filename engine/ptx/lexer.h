/* lexer.h - PTX text as tokens, one at a time. After the first error every token is the end. */
#ifndef WARPLAB_LEXER_H
#define WARPLAB_LEXER_H
#include "base/error.h"
#include "base/memory.h"

enum token_kind {
    TOKEN_END,
    TOKEN_WORD, /* A name, a .directive, or an opcode with its modifiers. */
    TOKEN_NUMBER,
    TOKEN_STRING, /* Without its quotes. */
    TOKEN_MARK,   /* One character of punctuation. */
};

struct lexer {
    const char *rest;
    int line;
    struct arena *arena; /* Owns the text of tokens that are taken. */
    struct error *err;
    bool has_failed;

    enum token_kind kind;
    const char *start;
    size_t length;
};

void lexer_advance(struct lexer *lexer);
bool lexer_sees(const struct lexer *lexer, const char *text);
bool lexer_accept(struct lexer *lexer, const char *text);
void lexer_expect(struct lexer *lexer, const char *text);
const char *lexer_take(struct lexer *lexer, enum token_kind kind); /* "" after an error. */
void lexer_fail(struct lexer *lexer, const char *expected);
#endif
