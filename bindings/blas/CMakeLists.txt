find_package(fmt REQUIRED)

# Always shared, so that it can be preloaded.
cltile_sources(sources .)
add_library(cltile_blas SHARED ${sources})
add_library(cltile::blas ALIAS cltile_blas)
cltile_conventions(cltile_blas)
cltile_library_interface(cltile_blas exports.map)
target_link_libraries(cltile_blas PRIVATE cltile fmt::fmt)
