<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-transect-analysis">
    <comment>Transect analysis</comment>
    <sub-class-of type="application/json"/>
    <icon name="app.transect.Transect"/>
    <glob pattern="*.transect"/>
  </mime-type>
</mime-info>
