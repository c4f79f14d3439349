---
# `make generate` writes the options, from plugins/plugin_utils/base/variable_table.py. Edit the rest here.
# Surveys send strings, so each type is raw, and the modules validate the values.
argument_specs:
  main:
    short_description: Sum up a run, and fail on its errors
    description: Lists every problem once. Put it last, after the roles whose results it reads.
    options:
      rackwire_report_file:
        description: Files on the controller to write the run to, as HTML, JSON or metrics.
        type: raw
