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
def write_frames(tmp_path):
    """Writes 0.png, 1.png and so on, in the test's folder or in a new one within it."""

    def write(frames, folder="."):
        (tmp_path / folder).mkdir(exist_ok=True)
        for i, frame in enumerate(frames):
            vx.io.write_png(tmp_path / folder / f"{i}.png", frame)

    return write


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


@pytest.fixture
def recorded_drive(drive, write_frames):
    """The words that give vclx the drive: its two folders and its rig."""
    write_frames([left for left, _ in drive], "l")
    write_frames([right for _, right in drive], "r")
    return "l", "r", *scenes.RIG_OPTIONS


@pytest.fixture(scope="session")
def calibration():
    return vx.geometry.Calibration.from_rectified(
        size=scenes.SIZE, focal=scenes.FOCAL, baseline=scenes.BASELINE
    )
