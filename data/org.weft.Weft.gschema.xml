<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="weft">
  <schema id="org.weft.Weft" path="/org/weft/Weft/">
    <key name="width" type="d">
      <default>0</default>
      <summary>Width of the window; 0 suits it to the screen</summary>
    </key>
    <key name="height" type="d">
      <default>0</default>
      <summary>Height of the window; 0 suits it to the screen</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="timeline-share" type="d">
      <default>0</default>
      <summary>Share of the height above the panels; 0 for the usual one</summary>
    </key>
    <key name="sidebar-width" type="d">
      <default>0</default>
      <summary>Width of the sidebar; 0 for the usual one</summary>
    </key>
    <key name="show-sidebar" type="b">
      <default>true</default>
      <summary>Whether the sidebar is shown</summary>
    </key>
    <key name="show-panels" type="b">
      <default>true</default>
      <summary>Whether the panels are shown</summary>
    </key>
    <key name="panel" type="s">
      <default>'animation'</default>
      <summary>The panel in front</summary>
    </key>
    <key name="theme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="large-type" type="b">
      <default>false</default>
      <summary>Large type, for lectures</summary>
    </key>
  </schema>
</schemalist>
