import csv
from pathlib import Path

import pytest

TOY = Path(__file__).with_name("toy")


@pytest.fixture
def plugin():
    return ["--plugin", TOY / "toy.py"]


@pytest.fixture
def toy(plugin):
    return [*plugin, "--config-dir", TOY / "conf", "experiment=toy"]


@pytest.fixture
def lines():
    return lambda name: Path(name).read_text().split() if Path(name).exists() else []


@pytest.fixture
def summary():
    return lambda folder: list(csv.DictReader(Path(folder, "summary.csv").read_text().splitlines()))
