/* The key of a client's build. */
#include "shadow.h"
#include "source/unresolved.h"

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

/* A client's source with its headers in place. */
typedef struct expanded {
    clutch__text text;
    clutch__text cause; /* The line or the option behind the reason. */
    clutch__reason reason;
    bool may_skip_include;
} expanded;

/* Some drivers look in the working folder before the -I folders and some after, so callers try both. */
static expanded expand(const clutch__shadow *shadow, const char *options, bool here_first)
{
    expanded result = {0};
    clutch__option_list list = {0};
    clutch__expansion expansion = {
        .name = "source", .text = shadow->input.data, .size = shadow->input.size, .options = &list};
    clutch_status status = clutch__options_parse(&list, here_first ? "-I ." : NULL);
    if (!status)
        status = clutch__options_parse(&list, options);
    if (!status)
        status = clutch__options_parse(&list, "-I .");
    if (!status && !shadow->is_il)
        status = clutch__expand(&expansion, &result.text);
    result.may_skip_include = expansion.may_skip_include;
    result.reason =
        status || strstr(options, "__has_include")
            ? CLUTCH__UNSURE_INCLUDE
            : clutch__expansion_doubt(&expansion, clutch__text_string(&result.text), &result.cause);
    if (!result.reason && (strstr(options, "__TIME") || strstr(options, "__DATE__")))
        result.reason = CLUTCH__USES_TIME;
    if (!result.reason && has_side_effects(&list))
        result.reason = CLUTCH__SIDE_EFFECTS;
    clutch__options_free(&list);
    return result;
}

static void free_expanded(expanded *source)
{
    clutch__text_free(&source->text);
    clutch__text_free(&source->cause);
}

static clutch__reason add_headers(const clutch__shadow *shadow, const char *options, bool here_first,
                                  clutch__text *fields, clutch__text *cause)
{
    expanded source = expand(shadow, options, here_first);
    clutch__digest digest = clutch__digest_of(source.text.data, source.text.size);
    clutch__put_field(fields, here_first, &digest, sizeof digest);
    if (cause && source.cause.size)
        clutch__text_add(cause, source.cause.data);
    free_expanded(&source);
    return source.reason;
}

bool clutch__shadow_reaches_include(const clutch__shadow *shadow, cl_device_id device, const char *options,
                                    clutch__text *cause)
{
    if (shadow->is_il || !strstr(shadow->input.data, "include"))
        return false;
    expanded orders[] = {expand(shadow, options, false), expand(shadow, options, true)};
    bool alike = strcmp(clutch__text_string(&orders[0].text), clutch__text_string(&orders[1].text)) == 0;
    bool reached = orders[0].reason || orders[1].reason;
    for (size_t i = 0; i < (alike ? 1 : 2) && !reached; i++)
        reached =
            orders[i].may_skip_include && clutch__reaches_include(&clutch__next, shadow->context, device,
                                                                  orders[i].text.data, options, cause);
    free_expanded(&orders[0]);
    free_expanded(&orders[1]);
    return reached;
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

clutch__reason clutch__shadow_key(const clutch__shadow *shadow, const char *options, clutch__key_parts *parts,
                                  clutch__text *cause)
{
    enum { INPUT = 2, FORM = 100, OPTIONS };
    if (shadow->is_il ? clutch__has_word(options, CLUTCH__OWN_IL_MARK)
                      : clutch__starts_with(shadow->input.data, CLUTCH__OWN_SOURCE_MARK))
        return CLUTCH__OWN_PROGRAM;
    clutch__text input = {0};
    clutch__digest text = clutch__digest_of(shadow->input.data, shadow->input.size);
    clutch__put_field(&input, INPUT, &text, sizeof text);
    clutch__reason reason = add_headers(shadow, options, false, &input, cause);
    if (!reason && strstr(shadow->input.data, "include"))
        reason = add_headers(shadow, options, true, &input, cause);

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
