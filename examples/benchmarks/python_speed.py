"""From NumPy's and SciPy's arrays to NumPy's, beside OpenCV and PyAMG where they are installed.

python python_speed.py STEREO_SCENE FLOW_SCENE
"""

import importlib
import importlib.util
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import numpy as np
import scipy.sparse

import viennacl_ext as vx

DISPARITIES = 128
POISSON_SIDE = 100
TOLERANCE = 1e-8
FRAME_RUNS = 21
SOLVE_RUNS = 3


def peer(name: str) -> ModuleType | None:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def show(name: str, call: Callable[[], object], runs: int = FRAME_RUNS) -> None:
    call()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    print(f"{name:44} {statistics.median(times) * 1000:10.3f} ms", flush=True)


def time_stereo(scene: Path) -> None:
    pair = [vx.io.read_image(scene / name) for name in ("left.png", "right.png")]
    resident = [vx.to_device(image) for image in pair]
    match = vx.stereo.SGM(preset="fast", disparities=DISPARITIES)
    alone = vx.stereo.SGM(preset="fast", disparities=DISPARITIES, check=False, level_rows=False)

    def match_resident() -> None:
        alone(*resident)
        alone.context.finish()

    show("SGM fast", lambda: match(*pair).disparity.numpy())
    show("The same without the checks", lambda: alone(*pair).disparity.numpy())
    show("That, resident", match_resident)
    if cv2 := peer("cv2"):
        sgbm = cv2.StereoSGBM.create(
            0, DISPARITIES, 3, 72, 288, mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY
        )
        show(f"OpenCV {cv2.__version__} SGBM 3WAY", lambda: sgbm.compute(*pair))


def time_flow(scene: Path) -> None:
    frames = [vx.io.read_image(scene / name) for name in ("frame0.png", "frame1.png")]
    estimate = vx.flow.Estimator(preset="fast")
    show("Flow fast, grid 1", lambda: estimate(*frames).flow.numpy())
    if cv2 := peer("cv2"):
        grey = [
            each if each.ndim == 2 else cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in frames
        ]
        dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        show(f"OpenCV {cv2.__version__} DIS medium", lambda: dis.calc(*grey, None))


def time_solve() -> None:
    line = scipy.sparse.diags_array(
        [-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(POISSON_SIDE,) * 2
    )
    matrix = scipy.sparse.csr_array(scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line))
    b = np.ones(matrix.shape[0])
    title = f"Poisson {POISSON_SIDE}^3"
    show(title, lambda: vx.linalg.solve(matrix, b, tolerance=TOLERANCE), SOLVE_RUNS)
    if pyamg := peer("pyamg"):
        show(
            f"PyAMG {pyamg.__version__}",
            lambda: pyamg.smoothed_aggregation_solver(matrix).solve(b, tol=TOLERANCE, accel="cg"),
            SOLVE_RUNS,
        )


if __name__ == "__main__":
    print(vx.default_context().device)
    time_stereo(Path(sys.argv[1]))
    time_flow(Path(sys.argv[2]))
    time_solve()
