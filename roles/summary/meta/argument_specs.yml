---
argument_specs:
  main:
    short_description: Sum up a run, and fail on its errors
    description: Lists every problem once. Put it last, after the roles whose results it reads.
    options:
      rackwire_report_file:
        description: Also write the run as an HTML page to this file, on the controller.
        type: raw
