#include "engine/ptx/lexer.h"

#include <ctype.h>
#include <string.h>

static void skip_blanks(struct lexer *lexer)
{
    for (;;) {
        const char *at = lexer->rest, *end = at + 1;

        if (at[0] == '/' && at[1] == '/')
            end = strchrnul(at, '\n');
        else if (at[0] == '/' && at[1] == '*')
            end = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, '\0');
        else if (!isspace((unsigned char)at[0]))
            return;
        for (; at < end; at++)
            lexer->line += *at == '\n';
        lexer->rest = end;
    }
}

static bool is_word_character(char c) { return isalnum((unsigned char)c) || (c && strchr("_$%.", c)); }

static size_t word_length(const char *word)
{
    const bool is_decimal = isdigit((unsigned char)word[0]) && !isalpha((unsigned char)word[1]);
    size_t length = 1;

    for (;; length++) {
        const char c = word[length];
        if (c == ':' && word[length + 1] == ':')
            length++;
        else if (c == '.' && word[0] == '.') /* ".reg.b32" is two directives. */
            return length;
        else if (!is_word_character(c) &&
                 !(is_decimal && (c == '-' || c == '+') && tolower(word[length - 1]) == 'e'))
            return length;
    }
}

void lexer_advance(struct lexer *lexer)
{
    skip_blanks(lexer);
    const char *at = lexer->start = lexer->rest;

    if (lexer->has_failed || !*at) {
        lexer->kind = TOKEN_END;
        lexer->length = 0;
    } else if (*at == '"') {
        lexer->kind = TOKEN_STRING;
        lexer->length = strcspn(++lexer->start, "\"");
        lexer->rest += 1 + (lexer->start[lexer->length] == '"');
    } else if (is_word_character(*at)) {
        lexer->kind = isdigit((unsigned char)*at) ? TOKEN_NUMBER : TOKEN_WORD;
        lexer->length = word_length(at);
    } else {
        lexer->kind = TOKEN_MARK;
        lexer->length = 1;
    }
    lexer->rest += lexer->length;
}

void lexer_fail(struct lexer *lexer, const char *expected)
{
    if (!lexer->has_failed)
        fail(lexer->err, "line %d of the PTX has \"%.*s\" where %s should be", lexer->line,
             (int)MIN(lexer->length, 40), lexer->start, expected);
    lexer->has_failed = true;
    lexer_advance(lexer);
}

bool lexer_sees(const struct lexer *lexer, const char *text)
{
    return lexer->kind != TOKEN_STRING && lexer->length == strlen(text) &&
           memcmp(lexer->start, text, lexer->length) == 0;
}

bool lexer_accept(struct lexer *lexer, const char *text)
{
    const bool seen = lexer_sees(lexer, text);

    if (seen)
        lexer_advance(lexer);
    return seen;
}

void lexer_expect(struct lexer *lexer, const char *text)
{
    if (!lexer_accept(lexer, text))
        lexer_fail(lexer, text);
}

const char *lexer_take(struct lexer *lexer, enum token_kind kind)
{
    static const char *const kind_names[] = { "the end", "a name", "a number", "a string", "punctuation" };

    if (lexer->kind != kind) {
        lexer_fail(lexer, kind_names[kind]);
        return "";
    }
    const char *text = arena_adopt(lexer->arena, strndup(lexer->start, lexer->length));
    lexer_advance(lexer);
    return text;
}
