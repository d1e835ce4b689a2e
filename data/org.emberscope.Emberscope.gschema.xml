<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="emberscope">
  <schema id="org.emberscope.Emberscope" path="/org/emberscope/Emberscope/">
    <key name="window-width" type="i">
      <default>1360</default>
      <summary>Window width</summary>
    </key>
    <key name="window-height" type="i">
      <default>860</default>
      <summary>Window height</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="percent" type="b">
      <default>true</default>
      <summary>Show costs as percentages</summary>
    </key>
    <key name="percent-of-parent" type="b">
      <default>false</default>
      <summary>Take percentages of the parent instead of the total</summary>
    </key>
    <key name="short-names" type="b">
      <default>true</default>
      <summary>Shorten templates and argument lists in names</summary>
    </key>
    <key name="find-cycles" type="b">
      <default>true</default>
      <summary>Detect cycles in call graphs</summary>
    </key>
    <key name="cycle-cut" type="d">
      <range min="0" max="1"/>
      <default>0</default>
      <summary>Cycle cut</summary>
      <description>The search for cycles skips calls below this fraction of their caller’s largest incoming call.</description>
    </key>
    <key name="definitions" type="as">
      <default>[]</default>
      <summary>Derived events, each as “Name = Ir + 10 L1m”</summary>
    </key>
    <key name="my-code-only" type="b">
      <default>false</default>
      <summary>Group runs of library frames</summary>
    </key>
    <key name="show-patterns" type="as">
      <default>[]</default>
      <summary>Patterns of functions that always count as your code</summary>
    </key>
    <key name="hide-patterns" type="as">
      <default>[]</default>
      <summary>Patterns of functions that always count as library code</summary>
    </key>
    <key name="source-folders" type="as">
      <default>[]</default>
      <summary>Folders that are searched for source files</summary>
    </key>
    <key name="path-maps" type="as">
      <default>[]</default>
      <summary>Prefixes to replace in the paths of a profile, each as “OLD=NEW”</summary>
    </key>
    <key name="color-by" type="s">
      <choices>
        <choice value="name"/>
        <choice value="object"/>
        <choice value="file"/>
      </choices>
      <default>'name'</default>
      <summary>What the colour of a function stands for</summary>
    </key>
    <key name="call-tree-columns" type="as">
      <default>['calls', 'location']</default>
      <summary>Optional columns of the call tree</summary>
    </key>
    <key name="call-tree-bottom-up" type="b">
      <default>false</default>
      <summary>Show the call tree bottom-up</summary>
    </key>
  </schema>
</schemalist>
