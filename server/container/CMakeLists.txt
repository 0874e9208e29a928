pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(MINIZIP REQUIRED IMPORTED_TARGET minizip)

file(GLOB sources CONFIGURE_DEPENDS *.c)
slosh_library(slosh_container SOURCES ${sources}
    LINK slosh_common OpenMP::OpenMP_C PkgConfig::ASSIMP PkgConfig::MINIZIP)
# Newer minizip packages point at the folder above the header.
find_path(MINIZIP_HEADER_DIR unzip.h HINTS ${MINIZIP_INCLUDEDIR} PATH_SUFFIXES minizip REQUIRED)
target_include_directories(slosh_container SYSTEM PUBLIC ${MINIZIP_HEADER_DIR})
slosh_embed(slosh_container bunny_ply assets/bunny.ply)
# GCC vectorises the BVH's comparisons only if it need not keep floating-point traps in order.
set_source_files_properties(bvh.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
