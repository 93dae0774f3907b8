# The fake driver, in each of its shapes. A test that links clutch_fake gets client.h and, for each variant, a
# macro with its full path.
file(GLOB sources CONFIGURE_DEPENDS *.c extensions/*.c)
list(FILTER sources EXCLUDE REGEX "/(exports|client|self_test)\\.c$")

add_library(clutch_fake STATIC client.c os.c)
target_link_libraries(clutch_fake PUBLIC clutch_test_support ${CMAKE_DL_LIBS})
clutch_strict(clutch_fake)

function(clutch_fake_settings target)
    target_include_directories(${target} PRIVATE . "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(${target} PRIVATE clutch_opencl_headers)
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    clutch_strict(${target})
endfunction()

add_library(clutch_fake_objects OBJECT ${sources})
clutch_fake_settings(clutch_fake_objects)

# The arguments after the profile are the definitions that exports.c describes.
function(clutch_fake_variant name macro profile)
    add_library(${name} MODULE exports.c $<TARGET_OBJECTS:clutch_fake_objects>)
    clutch_fake_settings(${name})
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
    target_compile_definitions(${name} PRIVATE "FAKE_PROFILE=\"${profile}\"" ${ARGN})
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/fake")
    target_compile_definitions(clutch_fake INTERFACE "${macro}=\"$<TARGET_FILE:${name}>\"")
    add_dependencies(clutch_fake ${name})
endfunction()

clutch_fake_variant(fake_opencl FAKE_LIBRARY mali-g78 FAKE_EXPORTS=300)
clutch_fake_variant(fake_opencl_1_2 FAKE_LIBRARY_1_2 bare-1.2 FAKE_EXPORTS=120)
clutch_fake_variant(fake_opencl_1_1 FAKE_LIBRARY_1_1 bare-1.1 FAKE_EXPORTS=110)
clutch_fake_variant(fake_no_core FAKE_LIBRARY_NO_CORE bare-1.1 FAKE_EXPORTS=100)
clutch_fake_variant(fake_pixel FAKE_LIBRARY_PIXEL pixel FAKE_PIXEL)
clutch_fake_variant(fake_icd FAKE_LIBRARY_ICD discrete FAKE_ICD=1)
clutch_fake_variant(fake_icd_2 FAKE_LIBRARY_ICD_2 discrete FAKE_ICD=2)
clutch_fake_variant(fake_vendor FAKE_LIBRARY_VENDOR discrete FAKE_ICD=1)

set(vendor_folder "${PROJECT_BINARY_DIR}/fake/vendor")
set_target_properties(fake_vendor PROPERTIES
    PREFIX "" OUTPUT_NAME libnvidia-opencl SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY "${vendor_folder}")
target_compile_definitions(clutch_fake INTERFACE "FAKE_VENDOR_FOLDER=\"${vendor_folder}\"")

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_library(fake_ptx_compiler SHARED ptx/compiler.c)
    clutch_strict(fake_ptx_compiler)
    set_target_properties(fake_ptx_compiler PROPERTIES OUTPUT_NAME nvidia-ptxjitcompiler SOVERSION 1
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/fake/ptx")
    target_compile_definitions(clutch_fake INTERFACE "FAKE_PTX_COMPILER=\"$<TARGET_FILE:fake_ptx_compiler>\"")
    add_dependencies(clutch_fake fake_ptx_compiler)
endif()

clutch_add_tests(fake SOURCES self_test.c LABELS fake)
target_include_directories(test_fake PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test_fake PRIVATE clutch_fake)
