/* Assertions that show the library's error text. */
#include "support/test.h"

#include <string.h>

void test_check_status(clutch_status actual, clutch_status expected, const char *const *parts,
                       const char *call, const char *file, int line)
{
    if (actual != expected)
        test_fail_at(file, line, "%s\ngave %s, not %s\n%s", call, clutch_status_name(actual),
                     clutch_status_name(expected), actual ? clutch_last_error() : "");
    for (; *parts; parts++)
        test_check_text(clutch_last_error(), *parts, true, file, line);
}

void test_check_text(const char *text, const char *part, bool expected, const char *file, int line)
{
    if (!text)
        test_fail_at(file, line, "the text is NULL");
    if ((strstr(text, part) != NULL) != expected)
        test_fail_at(file, line, "\"%s\" should %sbe in:\n%s", part, expected ? "" : "not ", text);
}
