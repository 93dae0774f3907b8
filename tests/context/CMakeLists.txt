clutch_add_tests(context SOURCES adopt.c context.c events.c lifetime.c wrap.c)
