# The clutch command, run as a user runs it.
if(TARGET clutch_command)
    include(ClutchPytest)
    clutch_add_pytests(cli ENVIRONMENT
        "CLUTCH_COMMAND=$<TARGET_FILE:clutch_command>" "FAKE_VENDOR_FOLDER=$<TARGET_FILE_DIR:fake_vendor>"
        "FAKE_LIBRARY=$<TARGET_FILE:fake_opencl>")
endif()
