"""Has one `yanglint` check many documents, since loading the models is most of its work."""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

_FILES_PER_CALL = 2000


def refusals(command, documents):
    """Yields each XML document that this command line refuses, with its words."""
    documents, first = list(documents), 0
    with TemporaryDirectory() as folder:
        for number, document in enumerate(documents):
            Path(folder, f"{number}.xml").write_text(document, encoding="utf-8", errors="surrogateescape")
        while first < len(documents):
            files = [f"{number}.xml" for number in range(first, min(first + _FILES_PER_CALL, len(documents)))]
            finished = subprocess.run([*command, *files], cwd=folder, capture_output=True, text=True, timeout=600)
            if not finished.returncode:
                first += len(files)
                continue
            # It stops at the first file that it refuses.
            words = "\n".join(line for line in finished.stderr.splitlines() if not line.startswith("libyang warn"))
            refused = re.search(r'data file "(\d+)\.xml"', words)
            if not refused:
                raise RuntimeError(f"yanglint failed before it came to the data:\n{words}")
            yield documents[int(refused[1])], words
            first = int(refused[1]) + 1
