<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="emberscope">
  <enum id="org.emberscope.Emberscope.Unwinding">
    <value nick="fp" value="0"/>
    <value nick="dwarf" value="1"/>
    <value nick="deep" value="2"/>
  </enum>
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
      <summary>Whether the window is maximized</summary>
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
      <description>Cycle detection skips calls below this fraction of their caller’s largest incoming call.</description>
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
    <key name="symbol-paths" type="as">
      <default>[]</default>
      <summary>Binaries, debug files and folders of them, which are searched by build id</summary>
    </key>
    <key name="use-debuginfod" type="b">
      <default>false</default>
      <summary>Download missing symbols from the servers in DEBUGINFOD_URLS</summary>
    </key>
    <key name="color-by" type="s">
      <choices>
        <choice value="name"/>
        <choice value="object"/>
        <choice value="file"/>
        <choice value="kind"/>
      </choices>
      <default>'kind'</default>
      <summary>What the color of a function stands for</summary>
    </key>
    <key name="call-tree-columns" type="as">
      <default>['calls', 'location']</default>
      <summary>Optional columns of the call tree</summary>
    </key>
    <key name="call-tree-bottom-up" type="b">
      <default>false</default>
      <summary>Show the call tree bottom-up</summary>
    </key>
    <key name="editor-command" type="s">
      <default>''</default>
      <summary>Command that opens %f at line %l; empty for the default text editor</summary>
    </key>
    <key name="show-jumps" type="b">
      <default>true</default>
      <summary>Draw jumps as arrows</summary>
    </key>
    <key name="show-instruction-bytes" type="b">
      <default>false</default>
      <summary>Show the bytes of each instruction</summary>
    </key>
    <key name="intel-syntax" type="b">
      <default>false</default>
      <summary>Show machine code in Intel syntax</summary>
    </key>
    <key name="graph-caller-depth" type="u">
      <default>2</default>
      <summary>Levels of callers in the call graph; 4294967295 for all</summary>
    </key>
    <key name="graph-callee-depth" type="u">
      <default>4294967295</default>
      <summary>Levels of callees in the call graph; 4294967295 for all</summary>
    </key>
    <key name="graph-min-percent" type="d">
      <default>5</default>
      <summary>Least share of a function in the call graph</summary>
    </key>
    <key name="graph-sideways" type="b">
      <default>false</default>
      <summary>Lay the call graph out from left to right</summary>
    </key>
    <key name="graph-overview" type="b">
      <default>true</default>
      <summary>Show an overview of a graph that is not all in sight</summary>
    </key>
    <key name="flow-instructions" type="b">
      <default>true</default>
      <summary>List the instructions of each block of the control flow graph</summary>
    </key>
    <key name="record-command" type="s">
      <default>''</default>
      <summary>The command last recorded</summary>
    </key>
    <key name="record-folder" type="s">
      <default>''</default>
      <summary>The folder that it ran in</summary>
    </key>
    <key name="record-profiler" type="s">
      <default>'callgrind'</default>
      <summary>The profiler to record with</summary>
    </key>
    <key name="record-runs" type="u">
      <range min="1" max="1000"/>
      <default>1</default>
      <summary>How often to run the command</summary>
    </key>
    <key name="record-unwinding" enum="org.emberscope.Emberscope.Unwinding">
      <default>'fp'</default>
      <summary>How perf finds callers</summary>
    </key>
    <key name="record-frequency" type="u">
      <default>0</default>
      <summary>Samples a second, or 0 for the profiler’s default</summary>
    </key>
    <key name="record-events" type="s">
      <default>''</default>
      <summary>The events that perf samples</summary>
    </key>
    <key name="record-waits" type="b">
      <default>false</default>
      <summary>Record the time off the CPU</summary>
    </key>
    <key name="record-arguments" type="a{ss}">
      <default>{}</default>
      <summary>Further arguments, by profiler</summary>
    </key>
    <key name="record-instructions" type="b">
      <default>true</default>
      <summary>Record costs by instruction</summary>
    </key>
    <key name="record-caches" type="b">
      <default>false</default>
      <summary>Simulate caches while recording</summary>
    </key>
    <key name="flame-order" type="s">
      <choices>
        <choice value="heaviest"/>
        <choice value="name"/>
      </choices>
      <default>'heaviest'</default>
      <summary>Order of the frames in a flame graph</summary>
    </key>
    <key name="flame-upward" type="b">
      <default>false</default>
      <summary>Flame graphs grow upward</summary>
    </key>
    <key name="flame-fold" type="b">
      <default>true</default>
      <summary>Frames that only pass their cost on share one row of a flame graph</summary>
    </key>
    <key name="flame-by-part" type="b">
      <default>false</default>
      <summary>Parts are the roots of flame graphs</summary>
    </key>
    <key name="flame-change" type="s">
      <choices>
        <choice value="inclusive"/>
        <choice value="self"/>
      </choices>
      <default>'inclusive'</default>
      <summary>Which change colors a comparison</summary>
    </key>
    <key name="flame-sides" type="s">
      <choices>
        <choice value="candidate"/>
        <choice value="baseline"/>
        <choice value="both"/>
        <choice value="side-by-side"/>
      </choices>
      <default>'both'</default>
      <summary>Which side of a comparison gives the widths</summary>
    </key>
    <key name="export-format" type="s">
      <default>'svg'</default>
      <summary>The format last exported</summary>
    </key>
    <key name="recent-files" type="as">
      <default>[]</default>
      <summary>The URIs of the profiles opened last</summary>
    </key>
    <key name="last-analysis" type="a{sv}">
      <default>{}</default>
      <summary>The files, the analysis and the layout of the window that was closed last</summary>
    </key>
    <key name="view" type="s">
      <default>'flame-graph'</default>
      <summary>The view on show</summary>
    </key>
    <key name="split" type="s">
      <choices>
        <choice value="none"/>
        <choice value="beside"/>
        <choice value="below"/>
      </choices>
      <default>'none'</default>
      <summary>Where a second view is shown</summary>
    </key>
    <key name="second-view" type="s">
      <default>'source'</default>
      <summary>The view beside or below the first</summary>
    </key>
    <key name="split-share" type="d">
      <default>0.5</default>
      <summary>The share of the room that the first of two views takes</summary>
    </key>
    <key name="detail" type="s">
      <default>'calls'</default>
      <summary>The pane of details on show</summary>
    </key>
    <key name="show-sidebar" type="b">
      <default>true</default>
      <summary>Show the function list and the parts</summary>
    </key>
    <key name="show-details" type="b">
      <default>true</default>
      <summary>Show the details of the selected function</summary>
    </key>
    <key name="show-threads" type="b">
      <default>true</default>
      <summary>Show the activity of the threads above the views</summary>
    </key>
    <key name="sidebar-share" type="d">
      <default>0.38</default>
      <summary>The share of the width that the function list takes</summary>
    </key>
    <key name="functions-share" type="d">
      <default>0</default>
      <summary>The share of the height that the function list takes above the parts; 0 to fit the parts</summary>
    </key>
    <key name="view-share" type="d">
      <default>0.71</default>
      <summary>The share of the height that the view takes above the details</summary>
    </key>
    <key name="group-by" type="s">
      <choices>
        <choice value="none"/>
        <choice value="class"/>
        <choice value="file"/>
        <choice value="object"/>
        <choice value="cycle"/>
        <choice value="process"/>
        <choice value="program"/>
      </choices>
      <default>'none'</default>
      <summary>How the function list is grouped</summary>
    </key>
    <key name="sort-by" type="s">
      <choices>
        <choice value="heat"/>
        <choice value="inclusive"/>
        <choice value="self"/>
        <choice value="calls"/>
        <choice value="name"/>
        <choice value="location"/>
      </choices>
      <default>'heat'</default>
      <summary>The order of the function list</summary>
    </key>
    <key name="demangle" type="b">
      <default>true</default>
      <summary>Demangle C++ and Rust names</summary>
    </key>
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="merge-names" type="b">
      <default>false</default>
      <summary>Merge the recursion levels, caller contexts and JIT tiers of a function</summary>
    </key>
  </schema>
</schemalist>
