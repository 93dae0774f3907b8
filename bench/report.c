/* Reports figures, as lines of a table or as members of one flat JSON object. */
#include "bench.h"

#include <stdarg.h>
#include <stdio.h>

static void print_row(const char *name, const char *prefix, const char *text)
{
    printf("%-36s %s%s\n", name, prefix, text);
    fflush(stdout);
}

void bench_report(bench_session *session, const char *name, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.5g", value);
    if (session->results)
        cJSON_AddNumberToObject(session->results, name, value);
    else
        print_row(name, "", text);
}

void bench_report_text(bench_session *session, const char *name, const char *text)
{
    if (session->results)
        cJSON_AddStringToObject(session->results, name, text);
    else
        print_row(name, "", text);
}

void bench_absent(bench_session *session, const char *name, const char *reason)
{
    if (!session->results) {
        print_row(name, "not measured: ", reason);
        return;
    }
    char key[128];
    snprintf(key, sizeof key, "%s_absent", name);
    cJSON_AddNullToObject(session->results, name);
    cJSON_AddStringToObject(session->results, key, reason);
}

bool bench_fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("clutch-bench: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return false;
}

bool bench_check(clutch_status status)
{
    return status == CLUTCH_OK || bench_fail("%s", clutch_last_error());
}
