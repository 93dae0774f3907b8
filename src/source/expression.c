/* Works out integer constant expressions, where that is certain. */
#include "source/expression.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEPTH = 64 };

/* Every known value fits in 32 bits, so no operation on two of them overflows. */
static const int64_t unknown = INT64_MIN;

typedef struct reader {
    clutch__token_range *in;
    unsigned depth;
    bool malformed;
    bool has_unsigned; /* With a negative value too, C's conversions would decide the result. */
    bool has_negative;
} reader;

static const struct {
    char text[3];
    unsigned char rank;
} operators[] = {{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                 {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                 {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};

static int64_t narrow(reader *state, int64_t value)
{
    if (value < -INT32_MAX || value > INT32_MAX)
        return unknown;
    state->has_negative |= value < 0;
    return value;
}

static int64_t compare(const char *sign, int64_t a, int64_t b)
{
    if (a == b)
        return sign[1] == '=' && sign[0] != '!';
    return sign[0] == '!' || sign[0] == (a < b ? '<' : '>');
}

static int64_t apply(const char *sign, int64_t a, int64_t b)
{
    bool logical = sign[1] == '|' || sign[1] == '&';
    bool deciding = sign[0] == '|';
    if (logical && ((a != unknown && !!a == deciding) || (b != unknown && !!b == deciding)))
        return deciding;
    if (a == unknown || b == unknown)
        return unknown;
    if (logical)
        return !deciding;
    if (sign[1] == '<' || sign[1] == '>')
        return a < 0 || b < 0 || b > 31 ? unknown : sign[0] == '<' ? a << b : a >> b;
    switch (sign[0]) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return b ? a / b : unknown;
    case '%':
        return b ? a % b : unknown;
    default:
        return compare(sign, a, b);
    }
}

static int64_t read_literal(reader *state, clutch__token token)
{
    char text[32];
    char *suffix = NULL;
    (void)snprintf(text, sizeof text, "%.*s", (int)token.size, token.text);
    long long value = strtoll(text, &suffix, 0);
    state->has_unsigned |= strpbrk(suffix, "uU") != NULL;
    return token.size < sizeof text && !suffix[strspn(suffix, "uUlL")] ? narrow(state, value) : unknown;
}

static int64_t read_operations(reader *state, unsigned least_rank);

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static int64_t read_operand(reader *state)
{
    clutch__token_range *in = state->in;
    state->malformed |= in->next == in->end || state->depth == MAX_DEPTH;
    if (state->malformed)
        return unknown;
    clutch__token token = *in->next++;
    char first = token.text[0];
    if (clutch__is_identifier(first))
        return clutch__is_digit(first) ? read_literal(state, token) : unknown;
    state->malformed |= token.size != 1 || !strchr("(!-+~", first);
    state->depth++;
    int64_t value = first == '(' ? read_operations(state, 0) : read_operand(state);
    state->depth--;
    state->malformed |= first == '(' && !clutch__accept(in, ")");
    if (value == unknown)
        return unknown;
    return narrow(state, first == '!' ? !value : first == '-' ? -value : first == '~' ? ~value : value);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int64_t read_operations(reader *state, unsigned least_rank)
{
    int64_t value = read_operand(state);
    for (size_t i = 0; i < CLUTCH__COUNT(operators);) {
        if (operators[i].rank < least_rank || !clutch__accept(state->in, operators[i].text)) {
            i++;
            continue;
        }
        value =
            narrow(state, apply(operators[i].text, value, read_operations(state, operators[i].rank + 1U)));
        i = 0;
    }
    return value;
}

bool clutch__evaluate(clutch__token_range *in, int64_t *value)
{
    reader state = {.in = in};
    *value = read_operations(&state, 0);
    return *value != unknown && !state.malformed && !(state.has_unsigned && state.has_negative);
}
