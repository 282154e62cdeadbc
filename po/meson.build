i18n.gettext('transect', preset: 'glib')
