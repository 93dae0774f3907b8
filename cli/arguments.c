/* Parses a kernel's arguments from the command line. */
#include "arguments.h"
#include "output.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

const char argument_help[] =
    "Each ARG is one of:\n"
    "  TYPE:NUMBER                 a scalar, as in i32:5 or f32:0.5\n"
    "  local:BYTES                 local memory\n"
    "  in:FILE.npy                 a buffer to read\n"
    "  inout:FILE.npy              the same, saved afterwards as FILE.out.npy\n"
    "  out:TYPE:SHAPE[:FILE.npy]   a buffer of zeros, as in out:f32:64x64, saved or printed afterwards\n"
    "TYPE is " TYPE_NAMES ".\n";

static outcome parse_local(const char *rest, argument *parsed)
{
    size_t size = 0;
    if (!parse_size(rest, &size) || size == 0 || size >= UINT32_MAX)
        return complain(WRONG_CALL, "%s: give a number of bytes, at least 1 and under 4 GiB", parsed->text);
    parsed->value = clutch_arg_local(size);
    return DONE;
}

static outcome parse_in(const char *rest, argument *parsed)
{
    parsed->input = rest;
    return *rest ? DONE : complain(WRONG_CALL, "%s names no file", parsed->text);
}

static outcome parse_inout(const char *rest, argument *parsed)
{
    static const char old_suffix[] = ".npy";
    static const char new_suffix[] = ".out.npy";
    size_t stem = strlen(rest);
    if (stem >= strlen(old_suffix) && strcmp(rest + stem - strlen(old_suffix), old_suffix) == 0)
        stem -= strlen(old_suffix);
    parsed->output = malloc(stem + sizeof new_suffix);
    if (!parsed->output)
        return out_of_memory();
    snprintf(parsed->output, stem + sizeof new_suffix, "%.*s%s", (int)stem, rest, new_suffix);
    return parse_in(rest, parsed);
}

static outcome parse_out(const char *rest, argument *parsed)
{
    host_array *array = &parsed->array;
    size_t length = strcspn(rest, ":");
    if (!parse_type(rest, length, &array->type))
        return complain(WRONG_CALL, "%s: the type must be " TYPE_NAMES, parsed->text);
    const char *end =
        rest[length] ? parse_sizes(rest + length + 1, 'x', array->shape, MAX_RANK, &array->rank) : NULL;
    if (!end || (*end && *end != ':'))
        return complain(WRONG_CALL, "%s: the shape must be 1 to %d whole numbers, as in out:f32:64x64",
                        parsed->text, MAX_RANK);
    if (!*end)
        return DONE;
    if (!end[1])
        return complain(WRONG_CALL, "%s names no file", parsed->text);
    parsed->output = strdup(end + 1);
    return parsed->output ? DONE : out_of_memory();
}

static outcome parse_argument(const char *text, argument *parsed)
{
    static const struct {
        const char *prefix;
        argument_role role;
        outcome (*parse)(const char *rest, argument *parsed);
    } forms[] = {
        {"local:", ROLE_VALUE, parse_local},
        {"in:", ROLE_IN, parse_in},
        {"inout:", ROLE_INOUT, parse_inout},
        {"out:", ROLE_OUT, parse_out},
    };
    parsed->text = text;
    size_t length = strcspn(text, ":");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (strncmp(text, forms[i].prefix, length + 1) == 0) {
            parsed->role = forms[i].role;
            return forms[i].parse(text + length + 1, parsed);
        }
    }
    clutch_type type;
    if (text[length] && parse_type(text, length, &type))
        return parse_scalar(type, text + length + 1, &parsed->value);
    complain(WRONG_CALL, "\"%s\" is not an argument", text);
    fputs(argument_help, stderr);
    return WRONG_CALL;
}

static bool is_same_output(const char *left, const char *right)
{
    char *real_left = output_resolve(left);
    char *real_right = output_resolve(right);
    bool same = real_left && real_right && strcmp(real_left, real_right) == 0;
    /* The usual way to discard results. */
    same = same && strcmp(real_left, "/dev/null") != 0;
    free(real_left);
    free(real_right);
    return same;
}

static outcome refuse_shared_outputs(const argument_list *list)
{
    for (const argument *later = list->items; later < list->items + list->count; later++)
        for (const argument *earlier = list->items; later->output && earlier < later; earlier++)
            if (earlier->output && is_same_output(earlier->output, later->output))
                return complain(WRONG_CALL, "%s and %s would both write %s", earlier->text, later->text,
                                later->output);
    return DONE;
}

outcome arguments_parse(char *const *texts, size_t count, argument_list *list)
{
    *list = (argument_list){.items = calloc(count + 1, sizeof *list->items)};
    if (!list->items)
        return out_of_memory();
    list->count = count;
    outcome result = DONE;
    for (size_t i = 0; !result && i < count; i++)
        result = parse_argument(texts[i], &list->items[i]);
    return result ? result : refuse_shared_outputs(list);
}

void arguments_release(argument_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].output);
        free(list->items[i].array.data);
    }
    free(list->items);
}
