# The headers, the CPU library, and the package that find_package(lanewise) finds.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lanewise)
configure_file(cmake/lanewise-config.cmake.in lanewise-config.cmake @ONLY)
write_basic_package_version_file(lanewise-config-version.cmake COMPATIBILITY SameMinorVersion)

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS lanewise ${back_ends} ${highway_from_source} EXPORT lanewise-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT lanewise-targets NAMESPACE lanewise:: DESTINATION ${package_folder})
install(FILES cmake/cuda_dialect.cmake ${PROJECT_BINARY_DIR}/lanewise-config.cmake
              ${PROJECT_BINARY_DIR}/lanewise-config-version.cmake
        DESTINATION ${package_folder})
