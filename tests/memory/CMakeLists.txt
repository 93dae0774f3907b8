clutch_add_tests(memory SOURCES buffer_model.c buffers.c image_kinds.c image_model.c images.c planning.c rows.c)
