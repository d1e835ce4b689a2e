<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberscope/record">
    <file>hooks/emberscope.cjs</file>
    <file>hooks/emberscope.jfc</file>
    <file>hooks/heaptrack.sh</file>
    <file>hooks/sitecustomize.py</file>
  </gresource>
</gresources>
