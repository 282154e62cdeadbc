core_sources += files(
  'image.c',
  'rect.c',
  'request.c',
  'result.c',
  'scale.c',
  'table.c',
  'values.c',
)
