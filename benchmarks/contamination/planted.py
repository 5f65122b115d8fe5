"""The planted leak of MBPP over several seeds, as a table in Markdown.

    python benchmarks/contamination/planted.py [--seeds 0 1 2] [OVERRIDE ...]

Each seed trains two models. They and their answers are cached, so a second run is quick.
"""

import argparse
from statistics import fmean

import codelantern

#: Each row's label, and how to get it from a run's metrics.
ROWS = {
    "AUC, 1 copy": lambda metrics: metrics["auc_dose_1"],
    "AUC, 4 copies": lambda metrics: metrics["auc_dose_4"],
    "AUC, 16 copies": lambda metrics: metrics["auc_dose_16"],
    "AUC, disguised": lambda metrics: metrics["auc_disguised"],
    "AUC from text alone, 1 copy": lambda metrics: metrics["text_auc_dose_1"],
    "AUC from text alone, 4 copies": lambda metrics: metrics["text_auc_dose_4"],
    "AUC from text alone, 16 copies": lambda metrics: metrics["text_auc_dose_16"],
    "Blind AUC": lambda metrics: metrics["blind_auc"],
    "p-value": lambda metrics: metrics["p_value"],
    "Share seen": lambda metrics: metrics["seen_share"],
    "Flagged tasks": lambda metrics: metrics["flagged_tasks"],
    "Share of flags that are false": lambda metrics: (
        metrics["false_flags"] / max(metrics["flagged_tasks"], 1)
    ),
    "The twin's p-value": lambda metrics: metrics["twin_p_value"],
    "The twin's flagged tasks": lambda metrics: metrics["twin_flagged_tasks"],
    "The twin is moved by, points": lambda metrics: 100 * metrics["twin_inflation"],
    "The twin's score": lambda metrics: metrics["twin_pass_at_1"],
    "The score with the leak": lambda metrics: metrics["pass_at_1"],
    "The corrected score": lambda metrics: metrics["corrected_pass_at_1"],
    "Its interval's low end": lambda metrics: metrics["corrected_pass_at_1_low"],
    "Its interval's high end": lambda metrics: metrics["corrected_pass_at_1_high"],
    "Error in points: corrected": lambda metrics: error(metrics, "corrected_pass_at_1"),
    "Error in points: as it stands": lambda metrics: error(metrics, "pass_at_1"),
    "Error in points: dropping flagged": lambda metrics: error(metrics, "unflagged_pass_at_1"),
    "Error in points: scoring variants": lambda metrics: error(metrics, "variant_pass_at_1"),
}


def error(metrics, name):
    return 100 * abs(metrics[name] - metrics["twin_pass_at_1"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    arguments = parser.parse_args()
    runs = [
        codelantern.run("contamination_planted", [*arguments.overrides, f"seed={seed}"]).metrics
        for seed in arguments.seeds
    ]
    print("| |", *(f"Seed {seed} |" for seed in arguments.seeds), "Mean |")
    print("|---" * (len(runs) + 2) + "|")
    for label, read in ROWS.items():
        values = [read(metrics) for metrics in runs]
        print(f"| {label} |", *(f"{value:.3g} |" for value in (*values, fmean(values))))


if __name__ == "__main__":
    main()
