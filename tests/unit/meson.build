# Each test_NAME.c is a cmocka program, which tests/test_programs.py runs.
foreach name : [
  'analysis',
  'folder',
  'glare',
  'lab',
  'live',
  'mapping',
  'number',
  'outline',
  'percentiles',
  'region_file',
  'region_save',
  'pixel_format',
  'resident',
  'units',
  'watch',
]
  executable('test_' + name, 'test_' + name + '.c', dependencies: [core, cmocka])
endforeach

subdir('render')
