/* Growing text and bytes, and string helpers that ignore the locale. */
#ifndef CLUTCH_BASE_TEXT_H
#define CLUTCH_BASE_TEXT_H

#include "base/error.h"

#include <stdarg.h>

/* Zero is empty. Running out of memory sets `failed` and drops all later additions, so check once, at the
 * end. */
typedef struct clutch__text {
    char *data; /* Always ends in a NUL that `size` does not count; NULL before the first addition. */
    size_t size;
    size_t capacity;
    bool failed;
} clutch__text;

/* Lengthens the text, and gives the new bytes for the caller to fill; NULL on failure. */
char *clutch__text_extend(clutch__text *text, size_t size);
void clutch__text_append(clutch__text *text, const void *data, size_t size);
void clutch__text_add(clutch__text *text, const char *string);
void clutch__text_format(clutch__text *text, const char *format, ...) CLUTCH__PRINTF(2);
void clutch__text_vformat(clutch__text *text, const char *format, va_list arguments);
void clutch__text_truncate(clutch__text *text, size_t size);
void clutch__text_free(clutch__text *text);

static inline const char *clutch__text_string(const clutch__text *text)
{
    return text->data ? text->data : "";
}

static inline clutch_status clutch__text_status(const clutch__text *text)
{
    return text->failed ? CLUTCH__NO_MEMORY() : CLUTCH_OK;
}

/* A NUL-ended copy for free(), or NULL if memory has run out. */
char *clutch__copy_bytes(const void *data, size_t size);
char *clutch__copy_string(const char *string);

/* Makes room for one more item in an array from malloc. `items` is the address of the array's pointer. */
bool clutch__array_grow(void *items, size_t count, size_t *capacity, size_t item_size);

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

#endif
