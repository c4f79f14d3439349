---
# The tools are those of `make setup`, so their versions are the ones in requirements/constraints.txt.
default_install_hook_types: [pre-commit, pre-push]
default_stages: [pre-commit]
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: yamllint
        name: yamllint
        entry: .venv/bin/yamllint
        language: system
        types: [yaml]
      - id: changelog
        name: changelog fragments
        entry: .venv/bin/antsibull-changelog lint
        language: system
        files: ^changelogs/
        pass_filenames: false
      - id: lint
        name: make lint
        entry: make lint
        language: system
        always_run: true
        pass_filenames: false
        stages: [pre-push]
