/* Finds the directives and the tokens in decoded source, past comments, literals and spliced lines. */
#ifndef CLUTCH_SOURCE_SCAN_H
#define CLUTCH_SOURCE_SCAN_H

#include "base/os.h"

#include <string.h>

typedef enum clutch__directive_kind {
    CLUTCH__DIRECTIVE_OTHER,
    CLUTCH__DIRECTIVE_INCLUDE, /* With a literal name. */
    CLUTCH__DIRECTIVE_IF,
    CLUTCH__DIRECTIVE_IFNDEF,
    CLUTCH__DIRECTIVE_ELSE, /* And #elif. */
    CLUTCH__DIRECTIVE_ENDIF,
    CLUTCH__DIRECTIVE_DEFINE,
    CLUTCH__DIRECTIVE_ONCE,
    CLUTCH__DIRECTIVE_MESSAGE, /* #error and #warning. */
} clutch__directive_kind;

typedef struct clutch__directive {
    clutch__directive_kind kind;
    const char *start; /* Of its first line. */
    const char *end;   /* Just past its last. */
    bool after_code;   /* Something other than comments stands between it and the directive before. */
    bool angled;
    bool unsure; /* It names a header in a way that we do not follow, as `#include NAME` and __has_include do.
                  */
    char argument[CLUTCH__PATH_SIZE]; /* The header's name, or the first word. */
} clutch__directive;

typedef struct clutch__scanner {
    const char *at;
    bool uses_time;
    bool unsure; /* Compilers may differ on where its directives are, or its code asks about a header. */
    bool asks_for_header;    /* The present line has __has_include or one of its kin. */
    bool open_comment;       /* It ends inside a comment. */
    const char *unsure_line; /* These two are the first lines that set their flags. */
    const char *time_line;
} clutch__scanner;

/* False at the end, when only `after_code` is set. */
bool clutch__scan(clutch__scanner *scanner, clutch__directive *directive);

/* A name, a number, a literal or an operator, where it lies in the text. */
typedef struct clutch__token {
    const char *text;
    size_t size; /* 0 at the end. */
} clutch__token;

/* Gives the next token before `end`, and moves the cursor past it. */
clutch__token clutch__next_token(const char **cursor, const char *end);

static inline bool clutch__token_is(clutch__token token, const char *text)
{
    return strlen(text) == token.size && memcmp(token.text, text, token.size) == 0;
}

/* True only if a scan would find no include, no #pragma once and no use of the time. It is far quicker. */
bool clutch__is_self_contained(const char *text);

/* Makes plain spaces of the no-break ones that come with code pasted from a page, but not in literals. */
void clutch__blank_hard_spaces(char *text);

#endif
