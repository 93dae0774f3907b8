# Totals, traces and the polite mode.
clutch_add_tests(totals SOURCES polite.c totals.c LABELS fake)
target_link_libraries(test_totals PRIVATE clutch_fake)

if(TARGET clutch_cjson)
    clutch_add_tests(trace_file SOURCES file.c reader.c LABELS fake)
    target_link_libraries(test_trace_file PRIVATE clutch_fake clutch_cjson)

    clutch_add_tests(timeline SOURCES reader.c timeline.c)
    target_link_libraries(test_timeline PRIVATE clutch_cjson)
endif()
