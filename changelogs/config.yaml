---
# For antsibull-changelog. CONTRIBUTING.md says how to add a fragment, and how to release.
title: rackwire.fabric
changes_file: changelog.yaml
changes_format: combined
changelog_nice_yaml: true
changelog_sort: version_reversed
notesdir: fragments
keep_fragments: false
ignore_other_fragment_extensions: true
use_fqcn: true
add_plugin_period: true
vcs: auto
output:
  - {file: CHANGELOG.md, format: md, global_toc_depth: 1}
prelude_section_name: release_summary
prelude_section_title: Summary
# The names are the ecosystem's, since its tools read no others.
sections:
  - [breaking_changes, To upgrade]
  - [major_changes, New]
  - [minor_changes, Also new]
  - [deprecated_features, Deprecated]
  - [removed_features, Removed]
  - [security_fixes, Corrections that keep tenants and secrets apart]
  - [bugfixes, Other corrections that bear on safety]
