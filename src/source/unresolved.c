/* What a source leaves for the driver to include: whether that matters, and which line is the cause. */
#include "source/unresolved.h"

#include "source/places.h"
#include "source/scan.h"

#include <stdio.h>

#define MARKER_NAME "clutch_reaches_%zu"
#define MARKER "__kernel void " MARKER_NAME "(__global int *clutch_out) {}"

clutch__reason clutch__expansion_doubt(const clutch__expansion *expansion, const char *text,
                                       clutch__text *cause)
{
    const clutch__option *flag = clutch__flag_that_may_include(expansion->options);
    if (flag) {
        clutch__option_write(flag, cause);
        return CLUTCH__UNSURE_INCLUDE;
    }
    if (!expansion->unsure && !expansion->uses_time)
        return CLUTCH__NO_REASON;
    clutch__scanner scanner = {.at = text};
    const char *line = NULL;
    for (clutch__directive directive; clutch__scan(&scanner, &directive);)
        line = !line && directive.unsure ? directive.start : line;
    if (!expansion->unsure || scanner.unsure_line)
        line = expansion->unsure ? scanner.unsure_line : scanner.time_line;
    if (expansion->missing_at)
        line = text + expansion->missing_at;
    if (line)
        clutch__describe_line(text, line, cause);
    return expansion->unsure ? CLUTCH__UNSURE_INCLUDE : CLUTCH__USES_TIME;
}

/* A condition may test __LINE__, so what is left out keeps its lines. */
static void add_line_ends(const char *from, const char *to, clutch__text *out)
{
    for (; from < to; from++)
        if (*from == '\n')
            clutch__text_add(out, "\n");
}

static bool is_condition(const clutch__directive *line)
{
    return line->kind >= CLUTCH__DIRECTIVE_IF && line->kind <= CLUTCH__DIRECTIVE_ELSE;
}

static bool may_hide_markers(const clutch__directive *line)
{
    return line->kind == CLUTCH__DIRECTIVE_DEFINE &&
           clutch__has_word("__kernel void __global int", line->argument);
}

/* Code is left out of the outline, but in these ways it can decide a later condition. */
static bool code_may_steer(const char *text)
{
    return strstr(text, "__COUNTER__") || (strstr(text, "_Pragma") && strstr(text, "_macro"));
}

static bool gets_marker(const clutch__directive *line)
{
    return line->kind == CLUTCH__DIRECTIVE_INCLUDE || may_hide_markers(line) ||
           (line->unsure && !is_condition(line) && line->kind != CLUTCH__DIRECTIVE_ENDIF);
}

/* The text with no code and no messages, and with kernel N in place of the Nth directive that may include a
 * header. A condition that asks about one becomes an error if it is evaluated. Kernel 0 is always there, as
 * some drivers refuse a program that has none. */
static void write_outline(const char *text, clutch__text *out)
{
    size_t markers = 0;
    clutch__text_format(out, MARKER "\n", markers);
    clutch__scanner scanner = {.at = text};
    for (clutch__directive line; clutch__scan(&scanner, &line); text = line.end) {
        add_line_ends(text, line.start, out);
        bool asks = line.unsure && is_condition(&line);
        if (gets_marker(&line))
            clutch__text_format(out, MARKER, ++markers);
        else if (asks)
            clutch__text_add(out, line.kind == CLUTCH__DIRECTIVE_ELSE ? "#elif 1 / 0" : "#if 1 / 0");
        if (gets_marker(&line) || asks || line.kind == CLUTCH__DIRECTIVE_MESSAGE)
            add_line_ends(line.start, line.end, out);
        else
            clutch__text_append(out, line.start, (size_t)(line.end - line.start));
    }
}

/* Only a plain answer that there is no such kernel counts as a no. */
static bool may_have_marker(const clutch__api *api, cl_program outline, size_t number)
{
    char name[48];
    (void)snprintf(name, sizeof name, MARKER_NAME, number);
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = api->clCreateKernel(outline, name, &error);
    if (kernel)
        api->clReleaseKernel(kernel);
    return error != CL_INVALID_KERNEL_NAME;
}

bool clutch__reaches_include(const clutch__api *api, cl_context context, cl_device_id device,
                             const char *text, const char *options, clutch__text *cause)
{
    clutch__text source = {0};
    write_outline(text, &source);
    cl_program outline =
        source.failed || code_may_steer(text)
            ? NULL
            : api->clCreateProgramWithSource(context, 1, &(const char *){source.data}, NULL, NULL);
    clutch__text_free(&source);
    bool built = outline && !api->clBuildProgram(outline, 1, &device, options, NULL, NULL);

    /* If the outline fails, such a condition is the likeliest cause. */
    const char *reached = NULL;
    const char *first = NULL;
    clutch__scanner scanner = {.at = text};
    clutch__directive line;
    for (size_t markers = 0; !reached && clutch__scan(&scanner, &line);) {
        first = !first && gets_marker(&line) ? line.start : first;
        if (built ? gets_marker(&line) && may_have_marker(api, outline, ++markers)
                  : line.unsure && is_condition(&line))
            reached = line.start;
    }
    reached = reached || built ? reached : first;
    if (reached)
        clutch__describe_line(text, reached, cause);
    if (outline)
        api->clReleaseProgram(outline);
    return reached;
}
