<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/transect/Transect">
    <file>style.css</file>
    <file>problem-bar.ui</file>
    <file>welcome.ui</file>
    <file>window.ui</file>
  </gresource>
</gresources>
