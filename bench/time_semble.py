"""Times semble in process: for each query on standard input, prints a bench.Lap."""

import json
import os
import sys
import time

from semble import SembleIndex


def main() -> None:
    index = SembleIndex.from_path(os.getcwd(), model_path=os.environ.get("SEMBLE_MODEL_NAME"))
    for query in sys.stdin:
        start = time.perf_counter_ns()
        hits = index.search(query.strip(), top_k=10)
        print(json.dumps({"Wall": time.perf_counter_ns() - start, "Lines": len(hits)}), flush=True)


main()
