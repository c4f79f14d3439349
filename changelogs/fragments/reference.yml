---
minor_changes:
  - The folder ``docs/reference`` has every variable, problem code, metric and baseline line, generated from the code.
    Each code now says what to do about it.
