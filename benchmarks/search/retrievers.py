"""The lexical, embedding and fused retrievers side by side, in one `search_eval` setting.

    python benchmarks/search/retrievers.py OUT [OVERRIDE...]

MiniLM runs in bfloat16. Runs and their cache go under OUT.
"""

import sys
from pathlib import Path

import codelantern
from codelantern.findings import in_brief
from codelantern.store.files import digest

RETRIEVERS = ("lexical", "embedding", "fused")
#: The default retriever is the one with the highest mean of these on the development split.
CRITERION = ("type1_flagged_first", "type2_flagged_first", "type3_recall")
SHOWN = (
    *("sources", "threshold", "false_alarms", *CRITERION, "type3_in_top_k", "auc", "map", "first"),
    *("in_top_k", "precision_at_k", "recall_at_depth", "precision", "recall", "latency_cpu_ms"),
)


def main():
    out, overrides = Path(sys.argv[1]).absolute(), sys.argv[2:]
    for name in RETRIEVERS:
        settings = [f"retriever={name}", f"run_dir={out}/{name}-{digest(overrides)[:8]}"]
        if name != "lexical":
            settings += ["embedder.dtype=bfloat16", "embedder.batch_size=8"]
        words = [*settings, f"cache_dir={out}/cache", *overrides]
        metrics = codelantern.run("search_eval", overrides=words).metrics
        print(f"\n{name}")
        for metric in filter(metrics.__contains__, SHOWN):
            print(f"  {metric}: {in_brief(metrics, metric)}", flush=True)
        if all(metric in metrics for metric in CRITERION):
            print(
                f"  criterion: {sum(metrics[metric] for metric in CRITERION) / 3:.3f}", flush=True
            )


if __name__ == "__main__":
    main()
