/* Searching and reading strings, whatever the locale. */
#ifndef CLUTCH_BASE_STRINGS_H
#define CLUTCH_BASE_STRINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool clutch__is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool clutch__is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool clutch__is_word(char c)
{
    return clutch__is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* OpenCL's compilers also take dollar signs and letters beyond ASCII in names. */
static inline bool clutch__is_identifier(char c)
{
    return clutch__is_word(c) || c == '$' || c & 0x80;
}

static inline char clutch__lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

bool clutch__starts_with(const char *string, const char *prefix);
bool clutch__ends_with(const char *string, const char *suffix);

/* As strstr, in any ASCII case. */
const char *clutch__find(const char *string, const char *part);

/* Whether a list separated by white space holds the whole word. */
bool clutch__has_word(const char *list, const char *word);

/* The position of a word, in any case, among `words`, which may hold NULLs; or -1. */
int clutch__word_index(const char *word, const char *const *words, size_t count);

/* Reads digits and moves past them. False if there are none, or too many. */
bool clutch__parse_number(const char **cursor, uint64_t *number);

/* Removes white space from both ends, in place. */
void clutch__trim(char *string);

/* The bytes in the valid UTF-8 character at `text`, or 0. */
size_t clutch__utf8_length(const char *text, size_t available);

/* Where to cut a text of at least `length` bytes so that it keeps no part of a character. */
size_t clutch__utf8_cut(const char *text, size_t length);

#endif
