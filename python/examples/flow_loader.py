"""Flow as part of a data set that worker processes load.

python flow_loader.py FRAME...

With PyTorch: DataLoader(FlowPairs(files), num_workers=2, multiprocessing_context="spawn").
"""

import functools
import multiprocessing
import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import viennacl_ext as vx

WORKERS = 2


@functools.cache
def estimator() -> vx.flow.Estimator:
    """One for each process, made on first use, as a device's memory cannot be sent to another."""
    return vx.flow.Estimator(preset="fast")


class FlowPairs:
    """Item i is frame i, and its flow to the next."""

    def __init__(self, files: Sequence[str]) -> None:
        self._files = files

    def __len__(self) -> int:
        return len(self._files) - 1

    def __getitem__(self, index: int) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        first, second = (vx.io.read_image(self._files[i]) for i in (index, index + 1))
        return first, estimator()(first, second).flow.numpy()


if __name__ == "__main__":
    pairs = FlowPairs(sys.argv[1:])
    # OpenCL's drivers do not survive a fork.
    with multiprocessing.get_context("spawn").Pool(WORKERS) as pool:
        for _, flow in pool.imap(pairs.__getitem__, range(len(pairs))):
            right, down = np.median(flow, axis=(0, 1))
            print(f"{right:.2f} {down:.2f}")
