core_sources += files(
  'file_kind.c',
  'folder.c',
  'source.c',
  'suffixes.c',
)

# The core so far, which is all that the fuzzer has to build.
sources_up_to_load = core_sources
dependencies_up_to_load = core_dependencies
