subdir('unit')
subdir('conformance')
subdir('fuzz')
subdir('bench')
