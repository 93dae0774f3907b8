/* Splits OpenCL C into tokens. */
#include "program.h"

#include <ctype.h>

void fake_push_token(fake_tokens *tokens, const char *text)
{
    if (!(tokens->count & (tokens->count - 1))) {
        char **items = (char **)fake_allocate(2 * (tokens->count + 1) * sizeof *items);
        for (size_t i = 0; i < tokens->count; i++)
            items[i] = tokens->items[i];
        free((void *)tokens->items);
        tokens->items = items;
    }
    tokens->items[tokens->count++] = fake_copy_text(text);
}

static size_t gap_length(const char *at)
{
    if (fake_starts_with(at, "//"))
        return strcspn(at, "\n");
    if (fake_starts_with(at, "/*"))
        return strstr(at + 2, "*/") ? (size_t)(strstr(at + 2, "*/") - at) + 2 : strlen(at);
    if (fake_starts_with(at, "\\\n") || fake_starts_with(at, "\\\r\n"))
        return strcspn(at, "\n") + 1;
    return strspn(at, " \t\r\f\v");
}

static size_t token_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    if (length)
        return length;
    if (*at != '"' && *at != '\'')
        return at[1] && fake_has_word("## && || == != <= >= << >>", (char[]){at[0], at[1], 0}) ? 2 : 1;
    for (length = 1; at[length] && at[length] != '\n' && at[length] != *at; length++)
        length += at[length] == '\\' && at[length + 1];
    return length + (at[length] == *at);
}

/* A bracket that touches the name in a #define becomes "((", as it opens the macro's parameters. Lines that a
 * comment or a backslash joins have their ends put back after the next true one. */
fake_tokens fake_split_tokens(const char *text)
{
    fake_tokens tokens = {0};
    size_t joined = 0;
    for (bool touches = false; *text;) {
        size_t gap = gap_length(text);
        size_t length = gap ? gap : token_length(text);
        char *token = fake_duplicate(text, length);
        bool opens = touches && *text == '(' && tokens.count >= 2 &&
                     fake_token_is(&tokens, tokens.count - 2, "define");
        if (!gap)
            fake_push_token(&tokens, opens ? "((" : token);
        for (const char *end = strchr(token, '\n'); gap && end; end = strchr(end + 1, '\n'))
            joined++;
        for (; *text == '\n' && joined; joined--)
            fake_push_token(&tokens, "\n");
        free(token);
        touches = !gap;
        text += length;
    }
    return tokens;
}

void fake_free_tokens(fake_tokens *tokens)
{
    for (size_t i = 0; i < tokens->count; i++)
        free(tokens->items[i]);
    free((void *)tokens->items);
    *tokens = (fake_tokens){0};
}

const char *fake_token(const fake_tokens *tokens, size_t at)
{
    return at < tokens->count ? tokens->items[at] : "";
}

bool fake_token_is(const fake_tokens *tokens, size_t at, const char *text)
{
    return strcmp(fake_token(tokens, at), text) == 0;
}

size_t fake_token_end(const fake_tokens *tokens, size_t at)
{
    for (size_t depth = 0; at < tokens->count; at++) {
        if (!depth && (fake_token_is(tokens, at, ",") || fake_token_is(tokens, at, ")")))
            break;
        depth += fake_token_is(tokens, at, "(");
        depth -= fake_token_is(tokens, at, ")");
    }
    return at;
}
