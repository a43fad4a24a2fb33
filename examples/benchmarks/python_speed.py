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
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

import viennacl_ext as vx

DISPARITIES = 128
POISSON_SIDE = 100
TOLERANCE = 1e-8
LEAST_SECONDS = 0.5
LEAST_RUNS = 3


def peer(name: str) -> ModuleType | None:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def show(name: str, call: Callable[[], object]) -> None:
    call()
    times: list[float] = []
    while len(times) < LEAST_RUNS or sum(times) < LEAST_SECONDS:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    print(f"{name:48} {statistics.median(times) * 1000:10.3f} ms", flush=True)


def time_each_way(name: str, find: Callable[..., vx.Array], pair: list[NDArray[Any]]) -> None:
    show(f"{name}, NumPy to NumPy", lambda: find(*pair).numpy())
    resident = [vx.to_device(image) for image in pair]
    context = vx.default_context()

    def find_resident() -> None:
        find(*resident)
        context.finish()

    show(f"{name}, resident", find_resident)
    if (torch := peer("torch")) and torch.cuda.is_available():
        tensors = [torch.from_numpy(image).cuda() for image in pair]
        show(f"{name}, tensor to tensor", lambda: torch.from_dlpack(find(*tensors)))


def time_stereo(scene: Path) -> None:
    pair = [vx.io.read_image(scene / name) for name in ("left.png", "right.png")]
    match = vx.stereo.SGM(preset="fast", disparities=DISPARITIES)
    alone = vx.stereo.SGM(preset="fast", disparities=DISPARITIES, check=False, level_rows=False)

    time_each_way("SGM fast", lambda *images: match(*images).disparity, pair)
    time_each_way("The same without checks", lambda *images: alone(*images).disparity, pair)
    if cv2 := peer("cv2"):
        sgbm = cv2.StereoSGBM.create(
            0, DISPARITIES, 3, 72, 288, mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY
        )
        show(f"OpenCV {cv2.__version__} SGBM 3WAY", lambda: sgbm.compute(*pair))


def time_flow(scene: Path) -> None:
    frames = [vx.io.read_image(scene / name) for name in ("frame0.png", "frame1.png")]
    estimate = vx.flow.Estimator(preset="fast")
    time_each_way("Flow fast, grid 1", lambda *images: estimate(*images).flow, frames)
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
    show(title, lambda: vx.linalg.solve(matrix, b, tolerance=TOLERANCE))
    if pyamg := peer("pyamg"):
        show(
            f"PyAMG {pyamg.__version__}",
            lambda: pyamg.smoothed_aggregation_solver(matrix).solve(b, tol=TOLERANCE, accel="cg"),
        )


if __name__ == "__main__":
    print(vx.default_context().device)
    time_stereo(Path(sys.argv[1]))
    time_flow(Path(sys.argv[2]))
    time_solve()
