import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import scenes
import viennacl_ext as vx

ROOT = Path(__file__).parents[2]
PATIENCE_S = 300


@pytest.fixture
def vclx(tmp_path):
    """Runs the command in the test's folder."""

    def run(*words):
        subprocess.run([ROOT / "build/vclx", *map(str, words)], cwd=tmp_path, check=True)

    return run


@pytest.fixture
def python(tmp_path):
    """Runs a script's text, or an example, in a process of its own, and gives what it prints."""

    def run(script, *words, env=None):
        example = ROOT / "python/examples" / script if script.endswith(".py") else None
        opening = f"import sys; sys.path.append({str(ROOT / 'python/tests')!r})\n"
        source = [example] if example else ["-c", opening + textwrap.dedent(script)]
        done = subprocess.run(
            [sys.executable, *source, *map(str, words)],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def pair():
    return scenes.wall()


@pytest.fixture(scope="session")
def match():
    return vx.stereo.SGM(disparities=32)


@pytest.fixture(scope="session")
def estimate():
    return vx.flow.Estimator(preset="fast")


@pytest.fixture(scope="session")
def drive():
    return scenes.drive()


@pytest.fixture(scope="session")
def calibration():
    return vx.geometry.Calibration.from_rectified(
        size=scenes.SIZE, focal=scenes.FOCAL, baseline=scenes.BASELINE
    )
