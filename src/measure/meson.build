core_dependencies += [
  dependency('cminpack', include_type: 'system'),
  dependency('kissfft-float', include_type: 'system'),
]

core_sources += files(
  'answers.c',
  'ellipse.c',
  'gaussian.c',
  'order.c',
  'peaks.c',
  'sheet.c',
  'spectrum.c',
  'summary.c',
  'trace.c',
  'widths.c',
)
