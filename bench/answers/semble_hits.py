"""For each line {"Dir", "Commit", "Query"} on standard input, prints semble's hits as bench.Hit values."""

import json
import os
import sys
from pathlib import Path

from semble import SembleIndex
from semble.index.create import create_index_from_path
from semble.index.dense import load_model
from semble.index.types import PreviousIndex

HITS = 20  # more than a default answer has room for


def main() -> None:
    model, model_path = load_model(os.environ.get("SEMBLE_MODEL_NAME"))
    tree, previous = None, None
    for line in sys.stdin:
        asked = json.loads(line)
        root = Path(asked["Dir"])
        if tree != (root, asked["Commit"]):
            # What SembleIndex.from_path does, with the last commit's index kept in memory and not on disk.
            previous = previous if tree and tree[0] == root else None
            bm25, dense, chunks, manifest = create_index_from_path(root, model, display_root=root, previous=previous)
            index = SembleIndex(model, bm25, dense, chunks, model_path, manifest=manifest)
            tree, previous = (root, asked["Commit"]), PreviousIndex(chunks, dense.vectors.copy(), manifest, bm25)
        found = [hit.chunk for hit in index.search(asked["Query"], top_k=HITS)]
        print(json.dumps([{"Path": c.file_path, "Start": c.start_line, "End": c.end_line, "Text": c.content} for c in found]), flush=True)


main()
