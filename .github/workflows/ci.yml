---
name: CI

"on":
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    # .ci/run needs root and Debian 12, and the runner has neither. This image adds git, make, and the Python that NetBox
    # and the newest Ansible need. The rest runs on Debian's own Python 3.11.
    container:
      image: python:3.13-bookworm
      # The scenarios make namespaces, mounts and cgroups. An init reaps the orphans of the runs that the tests kill.
      options: --privileged --cgroupns=host --init --shm-size=1g
    env:
      LANG: C.UTF-8
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Give root the runner's folders, since git refuses another user's
        run: chown -R root:root . "$HOME"
      # There is no RACKWIRE_SAMPLES here, so the tests that read public captures and YANG models skip.
      - run: .ci/run
