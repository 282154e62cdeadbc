app_sources += gnome.compile_resources('data-resources', 'data.gresource.xml', c_name: 'tr_data')
