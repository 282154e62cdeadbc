# Each test_NAME.c is a cmocka program, which tests/test_programs.py runs.
foreach name : [
  'analysis',
  'folder',
  'glare',
  'kept_sums',
  'lab',
  'live',
  'mapping',
  'mask',
  'memory',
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

executable('test_genicam', 'test_genicam.c', kwargs: {
  'sources': modules['genicam']['sources'],
  'dependencies': [core, cmocka, modules['genicam']['dependencies']],
  'link_args': '-Wl,--wrap=arv_fake_device_new',
})

subdir('render')
