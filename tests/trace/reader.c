/* Reads a trace, with a parser that is not ours. */
#include "reader.h"

#include <cJSON.h>

clutch_context *traced_context(void)
{
    return test_new_context(&(clutch_context_desc){.trace_file = test_path(TRACE_FILE)});
}

static const char *text_of(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return text ? text : "";
}

static double number_of(const cJSON *object, const char *key)
{
    const cJSON *number = cJSON_GetObjectItem(object, key);
    assert_true(cJSON_IsNumber(number));
    return number->valuedouble;
}

static void delete_json(void *json)
{
    cJSON_Delete(json);
}

span find_span(const char *category, const char *name)
{
    size_t size = 0;
    const char *text = test_read_file(TRACE_FILE, &size);
    assert_int_equal(strlen(text), size);
    cJSON *events = cJSON_ParseWithOpts(text, NULL, true);
    test_defer(delete_json, events);
    assert_true(cJSON_IsArray(events));

    span found = {.track_name = "", .detail = ""};
    for (const cJSON *event = events->child; event; event = event->next) {
        if (strcmp(text_of(event, "cat"), category) != 0 || strcmp(text_of(event, "name"), name) != 0)
            continue;
        found.count++;
        found.start = number_of(event, "ts");
        found.end = found.start + number_of(event, "dur");
        found.track = (int64_t)number_of(event, "tid");
        found.detail = text_of(cJSON_GetObjectItem(event, "args"), "detail");
    }
    for (const cJSON *event = events->child; event; event = event->next)
        if (strcmp(text_of(event, "name"), "thread_name") == 0 &&
            (int64_t)number_of(event, "tid") == found.track)
            found.track_name = text_of(cJSON_GetObjectItem(event, "args"), "name");
    return found;
}
