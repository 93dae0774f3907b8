/* Allocation, strings and lists of properties. */
#include "model.h"

static void *checked(void *memory)
{
    if (!memory) {
        (void)fputs("fake driver: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *fake_allocate(size_t size)
{
    return checked(calloc(1, size ? size : 1));
}

void *fake_duplicate(const void *bytes, size_t size)
{
    void *copy = fake_allocate(size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *fake_copy_text(const char *text)
{
    return fake_duplicate(text, text ? strlen(text) : 0);
}

void fake_append(char **text, const char *more, size_t length)
{
    size_t used = *text ? strlen(*text) : 0;
    *text = checked(realloc(*text, used + length + 1));
    memcpy(*text + used, more, length);
    (*text)[used + length] = '\0';
}

void fake_append_text(char **text, const char *more)
{
    fake_append(text, more, strlen(more));
}

void fake_store_text(char *to, size_t capacity, const char *text)
{
    size_t length = strlen(text);
    length = length < capacity ? length : capacity - 1;
    memcpy(to, text, length);
    to[length] = '\0';
}

bool fake_has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = strstr(words, word); at && length; at = strstr(at + 1, word))
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool fake_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

char *fake_read_stream(FILE *file)
{
    char *text = fake_copy_text("");
    char chunk[4096];
    while (!feof(file) && !ferror(file))
        fake_append(&text, chunk, fread(chunk, 1, sizeof chunk, file));
    return text;
}

void fake_set_property(fake_properties *properties, uint64_t key, int64_t value)
{
    size_t at = 0;
    while (at < properties->count && properties->items[at].key != key)
        at++;
    if (at == FAKE_MAX_PROPERTIES)
        return;
    properties->items[at].key = key;
    properties->items[at].value = value;
    properties->count += at == properties->count;
}
