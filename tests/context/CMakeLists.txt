clutch_add_tests(context SOURCES context.c events.c lifetime.c wrap.c)
