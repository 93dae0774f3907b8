# The clutch command, run as a user runs it.
if(TARGET clutch_command)
    include(ClutchPytest)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        # The dynamic loader ignores a privileged program's relative library path, so this one is static.
        add_executable(static_client static_client.c)
        target_link_libraries(static_client PRIVATE clutch_static)
        set(static_client "$<TARGET_FILE:static_client>")
    endif()
    add_executable(tuned_client tuned_client.c)
    target_link_libraries(tuned_client PRIVATE clutch::clutch)
    clutch_add_pytests(cli ENVIRONMENT
        "CLUTCH_COMMAND=$<TARGET_FILE:clutch_command>" "FAKE_VENDOR_FOLDER=$<TARGET_FILE_DIR:fake_vendor>"
        "FAKE_LIBRARY=$<TARGET_FILE:fake_opencl>" "STATIC_CLIENT=${static_client}"
        "TUNED_CLIENT=$<TARGET_FILE:tuned_client>")
endif()
