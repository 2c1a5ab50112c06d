if(TARGET cltile_formats)
  cltile_add_tests(formats LIBRARIES cltile_formats LibArchive::LibArchive PkgConfig::Matio)
endif()
