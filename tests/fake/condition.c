/* Works out whole-number expressions, for #if and for a required work-group size. */
#include "program.h"

/* From the loosest to the tightest. */
static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                     "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

#define PAIR(first, second) ((first) + 256 * (second))

static int64_t apply(const char *sign, int64_t left, int64_t right)
{
    switch (PAIR(sign[0], sign[1])) {
    case PAIR('|', '|'):
        return left || right;
    case PAIR('&', '&'):
        return left && right;
    case PAIR('=', '='):
        return left == right;
    case PAIR('!', '='):
        return left != right;
    case PAIR('<', '='):
        return left <= right;
    case PAIR('>', '='):
        return left >= right;
    case PAIR('<', '<'):
        return (int64_t)((uint64_t)left << (right & 63));
    case PAIR('>', '>'):
        return left >> (right & 63);
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '<':
        return left < right;
    case '>':
        return left > right;
    case '+':
        return (int64_t)((uint64_t)left + (uint64_t)right);
    case '-':
        return (int64_t)((uint64_t)left - (uint64_t)right);
    case '*':
        return (int64_t)((uint64_t)left * (uint64_t)right);
    case '/':
        return right ? left / right : 0;
    default:
        return right ? left % right : 0;
    }
}

static int64_t operand(const fake_tokens *tokens, size_t *at)
{
    const char *token = fake_token(tokens, (*at)++);
    switch (*token) {
    case '!':
        return !operand(tokens, at);
    case '~':
        return ~operand(tokens, at);
    case '-':
        return apply("-", 0, operand(tokens, at));
    case '+':
        return operand(tokens, at);
    case '(':
        break;
    default:
        return strtoll(token, NULL, 0);
    }
    int64_t value = fake_evaluate(tokens, at);
    (*at)++;
    return value;
}

static int64_t chain(const fake_tokens *tokens, size_t *at, size_t level)
{
    if (level == FAKE_COUNT(levels))
        return operand(tokens, at);
    int64_t value = chain(tokens, at, level + 1);
    while (fake_has_word(levels[level], fake_token(tokens, *at))) {
        const char *sign = fake_token(tokens, (*at)++);
        value = apply(sign, value, chain(tokens, at, level + 1));
    }
    return value;
}

int64_t fake_evaluate(const fake_tokens *tokens, size_t *at)
{
    int64_t value = chain(tokens, at, 0);
    if (!fake_token_is(tokens, *at, "?"))
        return value;
    (*at)++;
    int64_t if_true = fake_evaluate(tokens, at);
    (*at)++;
    int64_t if_false = fake_evaluate(tokens, at);
    return value ? if_true : if_false;
}
