/* A right call of each public function that takes a pointer. Give each new function a line.
 *
 * NEED(pointer) must be refused when it is NULL, and MAY(pointer) accepted. NEED_IN and MAY_IN(type, field,
 * initialisers) are a struct and its size, and NEED_OUT and MAY_OUT(type, field) are a result and its size;
 * `field` is the first that a shorter struct lacks. */

/* driver.h and device.h */
CALL(clutch_driver_create_sized(MAY_IN(clutch_driver_desc, lookup, .library = NULL), NEED(&made.driver)))
CALL(DOES(clutch_driver_retain(MAY(given.driver)), clutch_driver_release(MAY(given.driver))))
CALL(GIVES(*clutch_driver_report(NEED(given.driver))))
CALL(GIVES(clutch_driver_device_count(NEED(given.driver))))
CALL(GIVES(clutch_driver_device(NEED(given.driver), 0)))
CALL(clutch_driver_choose(NEED(given.driver), MAY("gpu"), 0, NEED(&chosen)))
CALL(GIVES(clutch_device_get_info(NEED(device()))))
CALL(GIVES(clutch_device_get_identity(NEED(device()))))
CALL(GIVES(clutch_device_has_extension(NEED(device()), NEED("cl_khr_fp16"))))
CALL(GIVES(clutch_device_quirk_sized(NEED(device()), 0, NEED_OUT(clutch_quirk, reason))))
CALL(clutch_identify_sized(MAY_IN(clutch_device_strings, version, .name = MAY("Mali-G78")),
                           NEED_OUT(clutch_identity, architecture)))

/* context.h, memory.h and profile.h */
CALL(clutch_context_create_sized(MAY_IN(clutch_context_desc, quirks, .driver = NULL), NEED(&made.context)))
CALL(clutch_context_shared_sized(MAY_IN(clutch_context_desc, quirks, .driver = NULL), NEED(&made.context)))
CALL(DOES(clutch_context_retain(MAY(given.context)), clutch_context_release(MAY(given.context))))
CALL(GIVES(clutch_context_device(NEED(given.context))))
CALL(GIVES(clutch_context_queue(NEED(given.context))))
CALL(GIVES(clutch_context_cache(NEED(given.context))))
CALL(GIVES(clutch_context_get_info(NEED(given.context))))
CALL(clutch_context_memory_stats_sized(NEED(given.context), NEED_OUT(clutch_memory_stats, peak)))
CALL(clutch_context_trim_memory(NEED(given.context), 0))
CALL(clutch_pinned_create(NEED(given.context), BYTES, NEED(&made.pinned)))
CALL(GIVES(clutch_pinned_address(NEED(given.pinned))))
CALL(DOES(clutch_pinned_retain(MAY(given.pinned)), clutch_pinned_release(MAY(given.pinned))))
CALL(clutch_pool_create_sized(NEED(given.context), MAY_IN(clutch_pool_desc, label, .larger_images = true),
                              NEED(&made.pool)))
CALL(DOES(clutch_pool_retain(MAY(given.pool)), clutch_pool_release(MAY(given.pool))))
CALL(DOES(clutch_pool_trim(MAY(given.pool))))
CALL(clutch_pool_get_stats_sized(NEED(given.pool), NEED_OUT(clutch_pool_stats, count)))
CALL(clutch_context_set_performance(NEED(given.context), CLUTCH_HINT_LOW))
CALL(clutch_event_time(NEED(given.event), NEED(&(uint64_t){0})))
CALL(clutch_context_visit_totals(NEED(given.context), false, MAY(pass_total), MAY(host)))

/* queue.h */
CALL(clutch_queue_create_sized(NEED(given.context), MAY_IN(clutch_queue_desc, label, .out_of_order = false),
                               NEED(&made.queue)))
CALL(DOES(clutch_queue_retain(MAY(given.queue)), clutch_queue_release(MAY(given.queue))))
CALL(GIVES(clutch_queue_get_info(NEED(given.queue))))
CALL(clutch_queue_flush(NEED(given.queue)))
CALL(clutch_queue_finish(NEED(given.queue)))
CALL(clutch_queue_barrier(NEED(given.queue), WAIT_LIST, 1, MAY(&made.event)))
CALL(clutch_event_create(NEED(given.context), NEED(&made.event)))
CALL(clutch_event_signal(NEED(other.event)))
CALL(clutch_event_wait(NEED(given.event)))
CALL(clutch_event_poll(NEED(given.event), NEED(&(bool){false})))
CALL(DOES(clutch_event_retain(MAY(given.event)), clutch_event_release(MAY(given.event))))

/* cache.h */
CALL(clutch_cache_create_sized(MAY_IN(clutch_cache_desc, dir, .max_size = BYTES), NEED(&made.cache)))
CALL(DOES(clutch_cache_retain(MAY(given.cache)), clutch_cache_release(MAY(given.cache))))
CALL(GIVES(clutch_cache_get_info(NEED(given.cache))))
CALL(clutch_cache_visit(NEED(given.cache), true, NEED(pass_entry), MAY(host)))
CALL(clutch_cache_trim(NEED(given.cache), UINT64_MAX))
CALL(clutch_cache_export(NEED(given.cache), NEED(&made.bundle), MAY(&count)))
CALL(DOES(clutch_bundle_free(MAY(&given.bundle))))
CALL(clutch_cache_import(NEED(given.cache), NEED(&given.bundle), MAY(&count)))
CALL(clutch_cache_attach(NEED(given.cache), NEED(&given.bundle)))
CALL(clutch_context_export_sized(NEED(given.context), MAY_IN(clutch_export_desc, program_count, .programs = NULL),
                                 NEED(&made.bundle), MAY(&count)))
CALL(clutch_context_import(NEED(given.context), NEED(&given.bundle), MAY(&count)))
CALL(clutch_context_put_choice(NEED(given.context), NEED("new"), NEED(host), 4))
CALL(clutch_context_get_choice(NEED(given.context), NEED("known"), NEED(host), 4, MAY(&count)))
CALL(clutch_context_flush_cache(NEED(given.context)))
CALL(clutch_context_cache_stats_sized(NEED(given.context), NEED_OUT(clutch_cache_stats, bypassed)))

/* options.h */
CALL(clutch_options_create(NEED(&made.options)))
CALL(DOES(clutch_options_retain(MAY(given.options)), clutch_options_release(MAY(given.options))))
CALL(clutch_options_add(NEED(given.options), MAY("-w")))
CALL(clutch_options_add_if(NEED(given.options), true, MAY("-w")))
CALL(clutch_options_add_either(NEED(given.options), false, MAY("-w"), MAY("-Werror")))
CALL(clutch_options_merge(NEED(given.options), NEED(other.options)))
CALL(clutch_options_define(NEED(given.options), NEED("N"), MAY("1")))
CALL(clutch_options_define_int(NEED(given.options), NEED("N"), 1))
CALL(clutch_options_define_float(NEED(given.options), NEED("N"), 1))
CALL(clutch_options_add_include_dir(NEED(given.options), NEED("headers")))
CALL(clutch_options_text(NEED(given.options), NEED(&text)))

/* recipe.h */
CALL(clutch_recipe_create_file(NEED(test_path("recipe"))))
CALL(clutch_recipe_check(NEED(empty_recipe()), MAY(&count)))
CALL(clutch_context_save_recipe(NEED(other.context), NEED(test_path("recipe"))))
CALL(clutch_batch_from_recipe_sized(NEED(given.context), NEED(empty_recipe()),
                                    MAY_IN(clutch_batch_desc, processes, .threads = 1), NEED(&made.batch)))

/* program.h, batch.h and kernel.h */
CALL(clutch_context_add_source(NEED(given.context), NEED("probe.cl"), NEED(probe_source), 0))
CALL(clutch_program_create_sized(NEED(given.context), PROGRAM, SIZE(clutch_program_desc, options),
                                 NEED(&made.program)))
CALL(DOES(clutch_program_retain(MAY(given.program)), clutch_program_release(MAY(given.program))))
CALL(GIVES(clutch_program_get_info(NEED(given.program))))
CALL(clutch_program_binary(NEED(given.program), NEED(&bytes), NEED(&count)))
CALL(clutch_context_list_programs(NEED(given.context), NEED(&made.program), 1, NEED(&count)))
CALL(clutch_context_add_program(NEED(given.context), NEED("new"), NEED(given.program)))
CALL(clutch_context_find_program(NEED(given.context), NEED("known"), NEED(&made.program)))
CALL(clutch_context_drop_program(NEED(given.context), MAY(given.program)))
CALL(awaited(clutch_batch_create_sized(NEED(given.context), PROGRAM, 1, SIZE(clutch_program_desc, options),
                                       MAY_IN(clutch_batch_desc, processes, .threads = 1), NEED(&made.batch))))
CALL(clutch_batch_wait(NEED(given.batch)))
CALL(clutch_batch_program(NEED(given.batch), 0, NEED(&made.program)))
CALL(clutch_batch_get_stats_sized(NEED(given.batch), NEED_OUT(clutch_batch_stats, compiled)))
CALL(DOES(clutch_batch_cancel(MAY(given.batch))))
CALL(DOES(clutch_batch_retain(MAY(given.batch)), clutch_batch_release(MAY(given.batch))))
CALL(clutch_kernel_create_sized(
    NEED(given.context), NEED_IN(clutch_kernel_desc, source, .name = NEED("probe"), .program = NEED(given.program)),
    NEED(&made.kernel)))
CALL(DOES(clutch_kernel_retain(MAY(given.kernel)), clutch_kernel_release(MAY(given.kernel))))
CALL(GIVES(clutch_kernel_get_info(NEED(given.kernel))))
CALL(clutch_kernel_set_args(NEED(given.kernel), 0, ARGUMENT))
CALL(DOES(clutch_kernel_clear_args(MAY(given.kernel))))
CALL(GIVES(clutch_kernel_arg_type(NEED(given.kernel), 0)))

/* buffer.h, import.h and plan.h */
CALL(clutch_buffer_create_sized(NEED(given.context), NEED_IN(clutch_buffer_desc, data, .size = BYTES),
                                NEED(&made.buffer)))
CALL(DOES(clutch_buffer_retain(MAY(given.buffer)), clutch_buffer_release(MAY(given.buffer))))
CALL(GIVES(clutch_buffer_get_info(NEED(given.buffer))))
CALL(clutch_buffer_share(NEED(given.context), NEED(given.buffer), NEED(&made.buffer)))
CALL(clutch_buffer_view(NEED(given.buffer), 0, 4, NEED(&made.buffer)))
CALL(clutch_buffer_read_sized(NEED(given.queue), NEED(given.buffer), NEED(host), BYTES, BUFFER_HOW))
CALL(clutch_buffer_read(given.queue, given.buffer, host, BYTES,
                        &(clutch_buffer_transfer){.wait = WAIT_LIST, .wait_count = 1}))
CALL(clutch_buffer_write_sized(NEED(given.queue), NEED(given.buffer), NEED(host), BYTES, BUFFER_HOW))
CALL(clutch_buffer_copy_sized(NEED(given.queue), NEED(given.buffer), NEED(other.buffer), BYTES, BUFFER_HOW))
CALL(clutch_buffer_fill_sized(NEED(given.queue), NEED(given.buffer), NEED(host), 4, BYTES, BUFFER_HOW))
CALL(clutch_buffer_map_sized(NEED(given.queue), NEED(given.buffer), CLUTCH_ACCESS_READ, BYTES, BUFFER_HOW,
                             NEED(&address)))
CALL(clutch_buffer_unmap_sized(NEED(given.queue), NEED(given.buffer), NEED(mapped_buffer()), BUFFER_HOW))
CALL(clutch_buffer_import_sized(NEED(given.context),
                                NEED_IN(clutch_import_desc, forbid_copy, .host = NEED(host), .size = BYTES),
                                NEED(&made.buffer), MAY(&(clutch_import_route){0})))
CALL(clutch_plan_sized(NEED(&(clutch_plan_tensor){.size = 4}), 1,
                       MAY_IN(clutch_plan_desc, max_arena_size, .alignment = 4), NEED(&(size_t){0}), NEED(&count)))

/* image.h */
CALL(clutch_image_create_sized(NEED(given.context), IMAGE_DESC, NEED(&made.image)))
CALL(DOES(clutch_image_retain(MAY(given.image)), clutch_image_release(MAY(given.image))))
CALL(GIVES(clutch_image_get_info(NEED(given.image))))
CALL(clutch_image_share(NEED(given.context), NEED(given.image), NEED(&made.image)))
CALL(clutch_image_fits_sized(NEED(given.context), IMAGE_DESC, MAY(&count)))
CALL(clutch_image_view_sized(NEED(given.buffer), NEED_IN(clutch_image_desc, type, .width = 1, .height = 1),
                             NEED(&made.image)))
CALL(clutch_image_read_sized(NEED(given.queue), NEED(given.image), NEED(host), IMAGE_HOW))
CALL(clutch_image_read(given.queue, given.image, host, &(clutch_image_transfer){.wait = WAIT_LIST, .wait_count = 1}))
CALL(clutch_image_write_sized(NEED(given.queue), NEED(given.image), NEED(host), IMAGE_HOW))
CALL(clutch_image_copy_sized(NEED(given.queue), NEED(given.image), NEED(other.image), IMAGE_HOW))
CALL(clutch_image_copy_from_buffer_sized(NEED(given.queue), NEED(given.image), NEED(given.buffer), IMAGE_HOW))
CALL(clutch_buffer_copy_from_image_sized(NEED(given.queue), NEED(given.buffer), NEED(given.image), IMAGE_HOW))
CALL(clutch_image_fill_sized(NEED(given.queue), NEED(given.image), NEED(host), IMAGE_HOW))
CALL(clutch_image_map_sized(NEED(given.queue), NEED(given.image), CLUTCH_ACCESS_READ, IMAGE_HOW, NEED(&address),
                            NEED(&count)))
CALL(clutch_image_unmap_sized(NEED(given.queue), NEED(given.image), NEED(mapped_image()), IMAGE_HOW))

/* gl.h */
CALL(clutch_image_from_gl_sized(NEED(given.context), NEED_IN(clutch_gl_desc, access, .name = GL_TEXTURE_NAME),
                                NEED(&made.image)))
CALL(clutch_buffer_from_gl_sized(NEED(given.context), NEED_IN(clutch_gl_desc, access, .name = GL_BUFFER_NAME),
                                 NEED(&made.buffer)))
CALL(clutch_gl_acquire(NEED(given.queue), NEED(&gl_buffer), 1))
CALL(clutch_gl_acquire_after_sized(NEED(given.queue), NEED(&gl_buffer), 1,
                                   MAY_IN(clutch_gl_order, wait, .covers_gl = false)))
CALL(clutch_gl_release(NEED(given.queue), NEED(acquired()), 1))

/* launch.h and recording.h */
CALL(clutch_run_sized(NEED(given.queue), NEED(given.kernel), ARGUMENT, LAUNCH))
CALL(clutch_run(given.queue, given.kernel, CLUTCH_ARGS(given.buffer),
                &(clutch_launch){.global = clutch_1d(1), .wait = WAIT_LIST, .wait_count = 1}))
CALL(clutch_recording_create_sized(NEED(given.context),
                                   MAY_IN(clutch_recording_desc, label, .route = CLUTCH_REPLAY_BY_LIST),
                                   NEED(&made.recording)))
CALL(DOES(clutch_recording_retain(MAY(given.recording)), clutch_recording_release(MAY(given.recording))))
CALL(GIVES(clutch_recording_length(NEED(given.recording))))
CALL(GIVES(clutch_recording_route(NEED(given.recording))))
CALL(clutch_record_run_sized(NEED(given.recording), 0, NEED(given.kernel), ARGUMENT, LAUNCH))
CALL(clutch_record_buffer_copy_sized(NEED(given.recording), 0, NEED(given.buffer), NEED(other.buffer), BYTES,
                                     BUFFER_HOW))
CALL(clutch_record_buffer_fill_sized(NEED(given.recording), 0, NEED(given.buffer), NEED(host), 4, BYTES,
                                     BUFFER_HOW))
CALL(clutch_record_image_copy_sized(NEED(given.recording), 0, NEED(given.image), NEED(other.image), IMAGE_HOW))
CALL(clutch_record_image_fill_sized(NEED(given.recording), 0, NEED(given.image), NEED(host), IMAGE_HOW))
CALL(clutch_replay(NEED(given.queue), NEED(given.recording), WAIT_LIST, 1, MAY(&made.event)))

/* tune.h */
CALL(clutch_tune_sized(NEED(given.queue), PROBLEM, ARGUMENT, MAY_IN(clutch_tune_desc, progress, .effort = 100),
                       MAY_OUT(clutch_tune_settings, time)))
CALL(clutch_tune_recording_sized(NEED(given.queue), NEED(given.recording), MAY_IN(clutch_tune_desc, progress, .budget = 1),
                                 MAY(&(size_t){0})))
CALL(clutch_tune_lookup_sized(NEED(given.context), PROBLEM, NEED_OUT(clutch_tune_settings, time), MAY(&made.kernel)))

/* opencl.h */
CALL(clutch_context_wrap_sized(NEED(clutch_context_handle(given.context)), MAY(clutch_device_handle(device())),
                               MAY(clutch_queue_handle(given.queue)),
                               MAY_IN(clutch_context_desc, quirks, .driver = given.driver), NEED(&made.context)))
CALL(clutch_queue_wrap(NEED(given.context), NEED(clutch_queue_handle(given.queue)), NEED(&made.queue)))
CALL(clutch_event_wrap(NEED(given.context), NEED(clutch_event_handle(given.event)), NEED(&made.event)))
CALL(clutch_program_wrap(NEED(given.context), NEED(clutch_program_handle(given.program)), NEED(&made.program)))
CALL(clutch_kernel_wrap(NEED(given.context), NEED(clutch_kernel_handle(given.kernel)), NEED(&made.kernel)))
CALL(clutch_buffer_wrap(NEED(given.context), NEED(clutch_buffer_handle(given.buffer, NULL)), NEED(&made.buffer)))
CALL(clutch_image_wrap(NEED(given.context), NEED(clutch_image_handle(given.image, NULL)), NEED(&made.image)))
CALL(GIVES(clutch_device_platform_handle(NEED(device()))))
CALL(GIVES(clutch_device_handle(NEED(device()))))
CALL(GIVES(clutch_context_handle(NEED(given.context))))
CALL(GIVES(clutch_queue_handle(NEED(given.queue))))
CALL(GIVES(clutch_event_handle(NEED(given.event))))
CALL(GIVES(clutch_program_handle(NEED(given.program))))
CALL(GIVES(clutch_kernel_handle(NEED(given.kernel))))
CALL(clutch_kernel_set_raw_arg(NEED(given.kernel), 0, sizeof(cl_mem), MAY(&(cl_mem){NULL})))
CALL(GIVES(clutch_buffer_handle(NEED(given.buffer), MAY(given.queue))))
CALL(GIVES(clutch_image_handle(NEED(given.image), MAY(given.queue))))
CALL(GIVES(clutch_device_function(NEED(device()), NEED("clFinish"))))
