"""Runs programs, and says why one failed."""

import subprocess


def attempt(*command, timeout=300, **options):
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=timeout, **options)


def run(*command, **options):
    finished = attempt(*command, **options)
    if finished.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))}: {finished.stdout[-4000:]}{finished.stderr[-4000:]}")
    return finished.stdout
