/* Growing text and bytes, and string helpers that ignore the locale. */
#include "base/text.h"

#include "base/count.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *clutch__text_extend(clutch__text *text, size_t size)
{
    size_t total = 0;
    if (!clutch__add(text->size, size, &total) || total >= SIZE_MAX / 2)
        text->failed = true;
    if (text->failed)
        return NULL;
    if (total >= text->capacity || !text->data) {
        size_t capacity = clutch__max(clutch__max(total + 1, 256), text->capacity * 2);
        char *data = realloc(text->data, capacity);
        if (!data) {
            text->failed = true;
            return NULL;
        }
        text->data = data;
        text->capacity = capacity;
    }
    text->size = total;
    text->data[total] = '\0';
    return text->data + total - size;
}

void clutch__text_append(clutch__text *text, const void *data, size_t size)
{
    char *room = clutch__text_extend(text, size);
    if (room && size)
        memcpy(room, data, size);
}

void clutch__text_add(clutch__text *text, const char *string)
{
    clutch__text_append(text, string, strlen(string));
}

__attribute__((format(printf, 2, 0))) void clutch__text_vformat(clutch__text *text, const char *format,
                                                                va_list arguments)
{
    char line[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(line, sizeof line, format, arguments);
    text->failed |= length < 0;
    char *room = clutch__text_extend(text, (size_t)length);
    if (room && (size_t)length < sizeof line)
        memcpy(room, line, (size_t)length);
    else if (room)
        (void)vsnprintf(room, (size_t)length + 1, format, again);
    va_end(again);
}

void clutch__text_format(clutch__text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    clutch__text_vformat(text, format, arguments);
    va_end(arguments);
}

void clutch__text_truncate(clutch__text *text, size_t size)
{
    if (size < text->size) {
        text->size = size;
        text->data[size] = '\0';
    }
}

void clutch__text_free(clutch__text *text)
{
    free(text->data);
    *text = (clutch__text){0};
}

char *clutch__copy_bytes(const void *data, size_t size)
{
    char *copy = size < SIZE_MAX ? malloc(size + 1) : NULL;
    if (!copy)
        return NULL;
    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

char *clutch__copy_string(const char *string)
{
    return clutch__copy_bytes(string, strlen(string));
}

bool clutch__array_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return true;
    size_t wanted = clutch__max(8, count * 2);
    size_t bytes = 0;
    void *array = NULL;
    memcpy(&array, items, sizeof array);
    array = clutch__multiply(wanted, item_size, &bytes) ? realloc(array, bytes) : NULL;
    if (!array)
        return false;
    memcpy(items, &array, sizeof array);
    *capacity = wanted;
    return true;
}

bool clutch__starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool clutch__ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    size_t tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

const char *clutch__find(const char *string, const char *part)
{
    for (;; string++) {
        size_t i = 0;
        while (part[i] && clutch__lower(string[i]) == clutch__lower(part[i]))
            i++;
        if (!part[i])
            return string;
        if (!*string)
            return NULL;
    }
}

bool clutch__has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    if (!length || strchr(word, ' '))
        return false;
    for (const char *at = strstr(list, word); at; at = strstr(at + 1, word))
        if ((at == list || clutch__is_space(at[-1])) && (!at[length] || clutch__is_space(at[length])))
            return true;
    return false;
}

int clutch__word_index(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && strlen(word) == strlen(words[i]) && clutch__find(word, words[i]))
            return (int)i;
    return -1;
}

bool clutch__parse_number(const char **cursor, uint64_t *number)
{
    const char *at = *cursor;
    uint64_t value = 0;
    for (; clutch__is_digit(*at); at++) {
        uint64_t digit = (uint64_t)(*at - '0');
        if (value > (UINT64_MAX - digit) / 10)
            return false;
        value = value * 10 + digit;
    }
    if (at == *cursor)
        return false;
    *cursor = at;
    *number = value;
    return true;
}

void clutch__trim(char *string)
{
    size_t start = 0;
    size_t end = strlen(string);
    while (end > 0 && clutch__is_space(string[end - 1]))
        end--;
    while (start < end && clutch__is_space(string[start]))
        start++;
    memmove(string, string + start, end - start);
    string[end - start] = '\0';
}

size_t clutch__utf8_length(const char *text, size_t available)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > available)
        return 0;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code < 0xE000;
    return code < smallest[length] || code > 0x10FFFF || surrogate ? 0 : length;
}
