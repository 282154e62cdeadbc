core_sources += files(
  'correction.c',
  'image.c',
  'rect.c',
  'request.c',
  'result.c',
  'scale.c',
  'table.c',
  'values.c',
)
