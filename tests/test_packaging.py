import os
import shutil
import subprocess
import sys
from pathlib import Path


def test_the_wheel_is_whole_and_a_users_folders_cannot_shadow_it(checkout, tmp_path):
    source = tmp_path / "source"
    for name in ("framework", "components", "conf"):
        shutil.copytree(
            checkout / name, source / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    shipped = {
        Path(
            "codelantern",
            *file.relative_to(source).parts[file.is_relative_to(source / "framework") :],
        )
        for file in source.rglob("*")
        if file.is_file()
    }
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(checkout / name, source)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", source]
    subprocess.run(install, check=True, capture_output=True)
    assert [str(file) for file in shipped if not Path("site", file).exists()] == []

    for name in ("conf", "components", "framework"):
        Path(name).mkdir()
        Path(name, "__init__.py").write_text("raise SystemExit('shadowed')")
    script = (
        "import codelantern as c; print(c.__file__, c.run('elements', ['data.path=conf']).metrics)"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.startswith(str(tmp_path / "site")) and "'elements_string': 1" in output
