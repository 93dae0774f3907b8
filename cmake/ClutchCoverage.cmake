# The coverage preset includes this. Only the library counts its lines, so all else compiles as in a release, and
# a compiler cache shares those objects.
add_link_options(--coverage)
cmake_language(DEFER CALL target_compile_options clutch_objects PRIVATE -O0 --coverage -fprofile-update=atomic)
cmake_language(DEFER CALL target_compile_options clutch_static_objects PRIVATE -O0 --coverage -fprofile-update=atomic)
