/* Opens the fake for a test, and checks at the end that it was used rightly. */
#include "fake/client.h"

#include "fake/os.h"

static void check_clean(void *controls)
{
    const fake_controls *fake = controls;
    assert_string_equal(fake->violations(), "");
    for (fake_kind kind = FAKE_CONTEXT; kind < FAKE_KIND_COUNT; kind++)
        if (fake->live(kind))
            test_fail("%u driver objects of fake_kind %d are still alive", (unsigned)fake->live(kind),
                      (int)kind);
}

const fake_controls *fake_open(const char *library, const char *profiles)
{
    void *symbol = fake_os_symbol(library, FAKE_CONTROLS_SYMBOL);
    if (!symbol)
        test_fail("cannot open the fake driver %s", library);
    const fake_controls *fake = (__extension__(fake_controls_fn) symbol)();
    if (!fake->select(profiles))
        test_fail("the fake cannot become \"%s\": a name is unknown, or objects are alive", profiles);
    test_defer(check_clean, (void *)fake);
    return fake;
}

const fake_controls *fake_use(const char *library, const char *profiles)
{
    test_set_env("CLUTCH_LIBRARY", library);
    test_set_env("CLUTCH_DEVICE", NULL);
    return fake_open(library, profiles);
}
