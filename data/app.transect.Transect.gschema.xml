<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="transect">
  <schema id="app.transect.Transect" path="/app/transect/Transect/">
    <key name="window-width" type="i">
      <range min="1" max="32767"/>
      <default>1280</default>
      <summary>Width of the window when it is not maximised</summary>
    </key>
    <key name="window-height" type="i">
      <range min="1" max="32767"/>
      <default>800</default>
      <summary>Height of the window when it is not maximised</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="sidebar" type="b">
      <default>true</default>
      <summary>Whether the sidebar is shown</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Light or dark style, or the desktop’s own</summary>
    </key>
    <key name="device" type="s">
      <default>"auto"</default>
      <summary>The device that was last chosen in the window</summary>
    </key>
  </schema>
</schemalist>
