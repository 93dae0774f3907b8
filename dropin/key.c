/* The key of a client's build. */
#include "shadow.h"
#include "source/expand.h"

/* A hit would leave out the files and the messages that these ask for. */
static bool has_side_effects(const clutch__option_list *options)
{
    static const char *const prefixes[] = {"-g",     "-s", "-save-temps", "--save-temps", "-dump",
                                           "--dump", "-M", "-v",          "-mllvm"};
    for (size_t i = 0; i < CLUTCH__COUNT(prefixes); i++)
        if (clutch__options_find(options, CLUTCH__OPTION_FLAG, prefixes[i]))
            return true;
    return false;
}

/* Some drivers look in the working folder before the -I folders and some after, so the key covers both. */
static clutch__reason add_headers(const clutch__shadow *shadow, const char *options, bool here_first,
                                  clutch__text *fields)
{
    clutch__option_list list = {0};
    clutch__text whole = {0};
    clutch__expansion expansion = {
        .name = "source", .text = shadow->input.data, .size = shadow->input.size, .options = &list};
    clutch_status status = clutch__options_parse(&list, here_first ? "-I ." : NULL);
    if (!status)
        status = clutch__options_parse(&list, options);
    if (!status)
        status = clutch__options_parse(&list, "-I .");
    if (!status && !shadow->is_il)
        status = clutch__expand(&expansion, &whole);
    clutch__digest digest = clutch__digest_of(whole.data, whole.size);
    clutch__put_field(fields, here_first, &digest, sizeof digest);
    clutch__reason reason = CLUTCH__NO_REASON;
    if (status || expansion.unsure || clutch__flags_may_include(&list) || strstr(options, "__has_include"))
        reason = CLUTCH__UNSURE_INCLUDE;
    else if (expansion.uses_time || strstr(options, "__TIME") || strstr(options, "__DATE__"))
        reason = CLUTCH__USES_TIME;
    else if (has_side_effects(&list))
        reason = CLUTCH__SIDE_EFFECTS;
    clutch__options_free(&list);
    clutch__text_free(&whole);
    return reason;
}

/* By rising id, with the last value of each. */
static void add_constants(const clutch__text *constants, clutch__text *fields)
{
    fields->failed |= constants->failed;
    for (uint64_t floor = 0; floor <= UINT32_MAX;) {
        clutch__bytes all = clutch__bytes_of(constants->data, constants->size);
        clutch__bytes value;
        clutch__bytes chosen = {0};
        uint64_t least = (uint64_t)UINT32_MAX + 1;
        for (uint32_t id = 0; clutch__take_field(&all, &id, &value);) {
            if (id >= floor && id <= least) {
                least = id;
                chosen = value;
            }
        }
        if (least <= UINT32_MAX)
            clutch__put_field(fields, (uint32_t)least, chosen.data, chosen.size);
        floor = least + 1;
    }
}

clutch__reason clutch__shadow_key(const clutch__shadow *shadow, const char *options, clutch__key_parts *parts)
{
    enum { INPUT = 2, FORM = 100, OPTIONS };
    if (shadow->is_il ? clutch__has_word(options, CLUTCH__OWN_IL_MARK)
                      : clutch__starts_with(shadow->input.data, CLUTCH__OWN_SOURCE_MARK))
        return CLUTCH__OWN_PROGRAM;
    clutch__text input = {0};
    clutch__digest text = clutch__digest_of(shadow->input.data, shadow->input.size);
    clutch__put_field(&input, INPUT, &text, sizeof text);
    clutch__reason reason = add_headers(shadow, options, false, &input);
    if (!reason && strstr(shadow->input.data, "include"))
        reason = add_headers(shadow, options, true, &input);

    clutch__text rest = {0};
    clutch__put_number_field(&rest, FORM, shadow->is_il);
    clutch__put_string_field(&rest, OPTIONS, options);
    clutch__shadow_lock();
    add_constants(&shadow->constants, &rest);
    clutch__shadow_unlock();
    bool failed = clutch__key_finish(&input, &parts->input) != CLUTCH_OK;
    failed |= clutch__key_finish(&rest, &parts->options) != CLUTCH_OK;
    return !reason && failed ? CLUTCH__UNUSUAL_CALL : reason;
}
