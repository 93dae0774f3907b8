# What `cmake --install` gives. Every path in it is relative, so an installed folder can be moved.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/clutch TYPE INCLUDE)
install(TARGETS clutch clutch_static EXPORT clutch-targets)
install(FILES LICENSE TYPE DOC)

if(TARGET clutch_command)
    install(TARGETS clutch_command)
endif()

if(TARGET clutch_layer)
    install(TARGETS clutch_layer clutch_opencl DESTINATION "${CMAKE_INSTALL_LIBDIR}/clutch")
    install(TARGETS clutch_opencl_static EXPORT clutch-targets DESTINATION "${CMAKE_INSTALL_LIBDIR}/clutch")
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/clutch")
install(EXPORT clutch-targets NAMESPACE clutch:: DESTINATION "${package_folder}")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/clutch-config-version.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES cmake/clutch-config.cmake "${PROJECT_BINARY_DIR}/clutch-config-version.cmake"
    DESTINATION "${package_folder}")

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
file(RELATIVE_PATH pc_libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
# With a run path, a program built from these flags starts wherever the library was installed.
if(UNIX AND NOT CMAKE_SKIP_INSTALL_RPATH AND NOT CMAKE_SKIP_RPATH)
    set(pc_run_path " -Wl,-rpath,\${libdir}")
endif()
find_package(Threads REQUIRED)
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE pc_private_libraries)
list(APPEND pc_private_libraries ${CMAKE_THREAD_LIBS_INIT})
list(JOIN pc_private_libraries " " pc_private_libraries)
configure_file(cmake/clutch.pc.in clutch.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/clutch.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
