/* Checks a build's options against the specification and the profile, and sorts them. */
#include "program.h"

static const char standard_flags[] =
    "-w -Werror -cl-single-precision-constant -cl-denorms-are-zero -cl-opt-disable -cl-mad-enable "
    "-cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math "
    "-cl-fp32-correctly-rounded-divide-sqrt";

static char *next_word(const char **text)
{
    char *word = fake_copy_text("");
    const char *at = *text + strspn(*text, " \t\n");
    for (bool quoted = false; *at && (quoted || !strchr(" \t\n", *at)); at++) {
        quoted ^= *at == '"';
        if (*at != '"')
            fake_append(&word, at, 1);
    }
    *text = at + strspn(at, " \t\n");
    return word;
}

static bool read_valued(const char *word, const char **rest, fake_options *options)
{
    char *value = word[2] ? fake_copy_text(word + 2) : next_word(rest);
    bool given = *value != '\0';
    size_t name_length = strcspn(value, "=");
    if (word[1] == 'D') {
        fake_append_text(&options->macros, "#define ");
        fake_append(&options->macros, value, name_length);
        fake_append_text(&options->macros, " ");
        fake_append_text(&options->macros, value[name_length] ? value + name_length + 1 : "1");
        fake_append_text(&options->macros, "\n");
    } else {
        fake_append_text(&options->folders, value);
        fake_append_text(&options->folders, "\n");
        fake_append_text(&options->portable, " -I ");
        fake_append_text(&options->portable, value);
    }
    free(value);
    return given;
}

static bool read_language(const fake_profile *profile, const char *version, fake_options *options)
{
    if (!fake_has_word("1.1 1.2 2.0 3.0", version))
        return false;
    options->language = (unsigned)(version[0] - '0') * 100 + (unsigned)(version[2] - '0') * 10;
    return options->language <= 120 ? options->language <= profile->opencl_c
                                    : options->language == profile->opencl_c;
}

static bool is_vendor_flag(const fake_profile *profile, const char *word)
{
    if (fake_starts_with(word, "-qcom-accelerate-16-bit") && strcmp(profile->vendor, "QUALCOMM") == 0) {
        bool early = strstr(profile->version, ") 3") || strstr(profile->version, ") 4");
        return fake_has_word(early ? "-qcom-accelerate-16-bit"
                                   : "-qcom-accelerate-16-bit=true -qcom-accelerate-16-bit=false",
                             word);
    }
    for (const fake_extension *const *extension = fake_extensions; *extension; extension++)
        if ((*extension)->accepts_option && fake_supports(profile, (*extension)->name) &&
            (*extension)->accepts_option(profile, word))
            return true;
    return false;
}

static bool read_option(const fake_profile *profile, const char *word, const char **rest,
                        fake_options *options)
{
    if (fake_starts_with(word, "-D") || fake_starts_with(word, "-I"))
        return read_valued(word, rest, options);
    if (fake_starts_with(word, "-cl-std=CL"))
        return read_language(profile, word + strlen("-cl-std=CL"), options);
    if (strcmp(word, "-cl-kernel-arg-info") == 0) {
        options->argument_info = true;
        return profile->device_level >= 120;
    }
    if (fake_has_word(standard_flags, word)) {
        fake_append_text(&options->portable, " ");
        fake_append_text(&options->portable, word);
        return true;
    }
    return (fake_has_word("-g -cl-uniform-work-group-size", word) && profile->device_level >= 200) ||
           is_vendor_flag(profile, word);
}

cl_int fake_read_options(const fake_profile *profile, const char *text, bool for_binary,
                         fake_options *options)
{
    fake_free_options(options);
    *options = (fake_options){.portable = fake_copy_text(""),
                              .macros = fake_copy_text(""),
                              .folders = fake_copy_text(".\n"),
                              .language = profile->opencl_c < 120 ? 110 : 120};
    cl_int status = CL_SUCCESS;
    for (const char *rest = text; *rest && !status;) {
        char *word = next_word(&rest);
        if (*word && (!read_option(profile, word, &rest, options) ||
                      (for_binary && fake_starts_with(word, "-fregister-allocation"))))
            status = FAKE_REFUSE(CL_INVALID_BUILD_OPTIONS, "the driver does not take %s here", word);
        free(word);
    }
    options->non_uniform = fake_has_word(text, "-cl-arm-non-uniform-work-group-size") ||
                           (profile->non_uniform && options->language >= 200 &&
                            !fake_has_word(text, "-cl-uniform-work-group-size"));
    return status;
}

void fake_free_options(fake_options *options)
{
    free(options->portable);
    free(options->macros);
    free(options->folders);
}
