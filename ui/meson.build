ui_files = [
  'ember-banner.ui',
  'ember-call-graph-view.ui',
  'ember-call-tree-view.ui',
  'ember-calls-pane.ui',
  'ember-change-summary.ui',
  'ember-code-view.ui',
  'ember-cycle-view.ui',
  'ember-detail-table.ui',
  'ember-details-pane.ui',
  'ember-event-editor.ui',
  'ember-events-view.ui',
  'ember-export-dialog.ui',
  'ember-filter-bar.ui',
  'ember-filter-form.ui',
  'ember-flame-view.ui',
  'ember-function-pane.ui',
  'ember-group-pane.ui',
  'ember-my-code-button.ui',
  'ember-notice.ui',
  'ember-parts-pane.ui',
  'ember-preferences.ui',
  'ember-record-dialog.ui',
  'ember-run-form.ui',
  'ember-runs-pane.ui',
  'ember-shortcuts.ui',
  'ember-source-preferences.ui',
  'ember-start-page.ui',
  'ember-summary-view.ui',
  'ember-summary-window.ui',
  'ember-timeline-view.ui',
  'ember-trend-view.ui',
  'ember-window.ui',
  'ember-workspace.ui',
  'ember-code.css',
  'ember-comparison.css',
  'ember-details.css',
  'ember-flame-view.css',
  'ember-style.css',
  'ember-timeline.css',
  'icons/ember-collapse-all-symbolic.svg',
  'icons/ember-columns-symbolic.svg',
  'icons/ember-filter-symbolic.svg',
  'icons/ember-hot-path-symbolic.svg',
  'icons/ember-split-symbolic.svg',
  'icons/ember-swap-symbolic.svg',
]

ui_entries = []
foreach file : ui_files
  # GTK looks for an application's own icons under this path.
  alias = file.replace('icons/', 'icons/scalable/actions/')
  ui_entries += '    <file alias="@0@">@1@</file>'.format(alias, file)
endforeach
foreach icon : [app_id + '.svg', app_id + '-symbolic.svg']
  ui_entries += '    <file alias="icons/scalable/apps/@0@">../data/desktop/icons/@0@</file>'.format(icon)
endforeach

ui_resources = gnome.compile_resources('ember-resources',
  configure_file(
    input: 'emberscope.gresource.xml.in',
    output: 'emberscope.gresource.xml',
    configuration: {'FILES': '\n'.join(ui_entries)},
  ),
  c_name: 'ember',
)
