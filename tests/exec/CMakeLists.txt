# clutch exec, and how each form of the drop-in gets between a program and its driver.
if(NOT TARGET clutch_layer OR NOT TARGET clutch_command OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING)
    return()
endif()

# With no run path, exec_client gets whichever libOpenCL.so.1 the environment gives it.
add_executable(exec_client client.c)
add_executable(exec_client_static client.c)
add_library(exec_user_layer MODULE user_layer.c)
target_link_libraries(exec_client PRIVATE clutch_opencl)
target_link_libraries(exec_client_static PRIVATE clutch::opencl_static)
set_target_properties(exec_client PROPERTIES SKIP_BUILD_RPATH ON)
foreach(target exec_client exec_client_static exec_user_layer)
    target_link_libraries(${target} PRIVATE clutch_opencl_headers)
    target_compile_definitions(${target} PRIVATE CL_TARGET_OPENCL_VERSION=300)
    clutch_strict(${target})
endforeach()

# A driver that lacks the newer entry points, and links libOpenCL.so.1.
file(CONFIGURE OUTPUT wrapper.c CONTENT "int wrapper;\n")
add_library(exec_wrapper MODULE "${CMAKE_CURRENT_BINARY_DIR}/wrapper.c")
target_link_options(exec_wrapper PRIVATE LINKER:--no-as-needed)
target_link_libraries(exec_wrapper PRIVATE "$<TARGET_FILE:fake_opencl_1_2>" clutch_opencl)
add_dependencies(exec_wrapper fake_opencl_1_2)

add_library(exec_vendor MODULE vendor.c)
target_compile_definitions(exec_vendor PRIVATE "FAKE=\"$<TARGET_FILE:fake_opencl>\"")
target_link_options(exec_vendor PRIVATE LINKER:--no-as-needed LINKER:-Bsymbolic "LINKER:-rpath,$<TARGET_FILE_DIR:fake_opencl>")
target_link_libraries(exec_vendor PRIVATE "$<TARGET_FILE:fake_opencl>" clutch_opencl_headers ${CMAKE_DL_LIBS})
add_dependencies(exec_vendor fake_opencl)
clutch_strict(exec_vendor)

# A library with more thread-local storage than glibc has to spare.
file(CONFIGURE OUTPUT storage.c CONTENT [[
static _Thread_local char storage[100000] __attribute__((tls_model("initial-exec")));
char *find_storage(void) { return storage; }
]])
add_library(exec_storage MODULE "${CMAKE_CURRENT_BINARY_DIR}/storage.c")

clutch_add_tests(layer SOURCES layer.c LABELS exec)
target_link_libraries(test_layer PRIVATE clutch_fake clutch_opencl_headers)
target_compile_definitions(test_layer PRIVATE CL_TARGET_OPENCL_VERSION=300 "LAYER=\"$<TARGET_FILE:clutch_layer>\"")
add_dependencies(test_layer clutch_layer)

include(ClutchPytest)
clutch_add_pytests(exec ENVIRONMENT
    "CLUTCH_COMMAND=$<TARGET_FILE:clutch_command>" "DROPIN_FOLDER=$<TARGET_FILE_DIR:clutch_opencl>"
    "FAKE_FOLDER=$<TARGET_FILE_DIR:fake_opencl>" "CLIENT=$<TARGET_FILE:exec_client>"
    "STATIC_CLIENT=$<TARGET_FILE:exec_client_static>" "USER_LAYER=$<TARGET_FILE:exec_user_layer>"
    "WRAPPER=$<TARGET_FILE:exec_wrapper>" "VENDOR=$<TARGET_FILE:exec_vendor>" "STORAGE=$<TARGET_FILE:exec_storage>")
# Python cannot load a drop-in that was built with a sanitizer.
if(TEST exec.openers AND CMAKE_C_FLAGS MATCHES "-fsanitize")
    set_property(TEST exec.openers PROPERTY DISABLED ON)
endif()
