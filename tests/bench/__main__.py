import argparse
import compileall
import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

PARTS = ("change", "no_change", "driver", "untuned", "harder", "render", "growth")

parser = argparse.ArgumentParser(prog="python -m tests.bench")
parser.add_argument("parts", nargs="*", default=PARTS, help=f"any of: {', '.join(PARTS)}")
parser.add_argument("--runs", type=int, default=3)
arguments = parser.parse_args()

# As pip does when it installs, and as it has done for the other sides. A first run does too, where Python may write.
compileall.compile_dir(Path(__file__).parents[2] / "plugins", quiet=1)

machine = f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"
print(f"Medians of {arguments.runs} runs; {machine}, ansible-core {version('ansible-core')}; simulated switches.\n")
print("| Work | Ours | Other | Result | Target | Met |\n|---|---|---|---|---|---|", flush=True)
for part in arguments.parts:
    with TemporaryDirectory(prefix="rackwire-bench-") as directory:
        for row in import_module(f"tests.bench.{part}").compare(Path(directory), arguments.runs):
            print(row, flush=True)
