core_sources += files(
  'file_kind.c',
  'folder.c',
  'plane.c',
  'sequence.c',
  'source.c',
  'stamp.c',
  'suffixes.c',
  'watch.c',
  'watched_files.c',
)
