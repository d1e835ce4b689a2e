ui_files = [
  'details/ember-calls-pane.ui',
  'details/ember-cycle-view.ui',
  'details/ember-detail-table.ui',
  'details/ember-details-pane.ui',
  'details/ember-details.css',
  'details/ember-durations-view.ui',
  'details/ember-event-editor.ui',
  'details/ember-events-view.ui',
  'dialogs/ember-analysis-prompt.ui',
  'dialogs/ember-export-dialog.ui',
  'dialogs/ember-preferences.ui',
  'dialogs/ember-record-dialog.ui',
  'dialogs/ember-record-form.ui',
  'dialogs/ember-shortcuts.ui',
  'dialogs/ember-source-preferences.ui',
  'dialogs/ember-symbols-view.ui',
  'icons/ember-collapse-all-symbolic.svg',
  'icons/ember-columns-symbolic.svg',
  'icons/ember-filter-symbolic.svg',
  'icons/ember-hot-path-symbolic.svg',
  'icons/ember-split-symbolic.svg',
  'icons/ember-swap-symbolic.svg',
  'icons/ember-two-views-symbolic.svg',
  'panes/ember-change-summary.ui',
  'panes/ember-comparison.css',
  'panes/ember-filter-bar.ui',
  'panes/ember-filter-form.ui',
  'panes/ember-function-pane.ui',
  'panes/ember-group-pane.ui',
  'panes/ember-parts-pane.ui',
  'panes/ember-run-form.ui',
  'panes/ember-runs-pane.ui',
  'views/ember-call-graph-controls.ui',
  'views/ember-control-flow-controls.ui',
  'views/ember-graph-view.ui',
  'views/ember-call-tree-view.ui',
  'views/ember-code-view.ui',
  'views/ember-code.css',
  'views/ember-facts-view.ui',
  'views/ember-find-bar.ui',
  'views/ember-flame-view.css',
  'views/ember-flame-view.ui',
  'views/ember-heap-view.ui',
  'views/ember-overview-row.ui',
  'views/ember-overview-view.ui',
  'views/ember-overview.css',
  'views/ember-timeline-view.ui',
  'views/ember-timeline.css',
  'views/ember-trend-view.ui',
  'widgets/ember-banner.ui',
  'widgets/ember-my-code-button.ui',
  'widgets/ember-notice.ui',
  'widgets/ember-picker.ui',
  'widgets/ember-style.css',
  'window/ember-start-page.ui',
  'window/ember-view-half.ui',
  'window/ember-window.ui',
  'window/ember-workspace.ui',
]

ui_entries = []
foreach file : ui_files
  # A resource goes by its bare name. GTK looks for an application's own icons under this path.
  alias = (file.startswith('icons/') ? 'icons/scalable/actions/' : '') + fs.name(file)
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
