core_sources += files(
  'correction.c',
  'image.c',
  'mask.c',
  'rect.c',
  'region.c',
  'request.c',
  'result.c',
  'scale.c',
  'table.c',
  'values.c',
)
