"""Stands in for cv2.StereoSGBM in a program that expects OpenCV's result.

python stereo_sgbm.py LEFT RIGHT OUT.npy
"""

import sys

import numpy as np
from numpy.typing import ArrayLike, NDArray

import viennacl_ext as vx

DISP_SCALE = 16
"""OpenCV's disparities are in sixteenths of a pixel."""


class StereoSGBM:
    """Takes the keywords of `cv2.StereoSGBM.create` that mean the same here.

    The block size and the penalties belong to OpenCV's matching cost, so leave them out.
    """

    def __init__(
        self,
        minDisparity: int = 0,
        numDisparities: int = 16,
        *,
        disp12MaxDiff: int | None = None,
        uniquenessRatio: int | None = None,
        speckleWindowSize: int | None = None,
        speckleRange: int | None = None,
    ) -> None:
        self._unknown = minDisparity - 1
        self._match = vx.stereo.SGM(
            min_disparity=minDisparity,
            disparities=numDisparities,
            left_right_tolerance=disp12MaxDiff,
            uniqueness=uniquenessRatio,
            speckle_size=speckleWindowSize,
            speckle_tolerance=speckleRange,
            channels="bgr",
        )

    def compute(self, left: ArrayLike, right: ArrayLike) -> NDArray[np.int16]:
        disparity = self._match(left, right).disparity.numpy()
        np.nan_to_num(disparity, copy=False, nan=self._unknown)
        fixed_point: NDArray[np.int16] = np.rint(disparity * DISP_SCALE).astype(np.int16)
        return fixed_point


if __name__ == "__main__":
    left_file, right_file, out = sys.argv[1:]
    matcher = StereoSGBM(numDisparities=64, uniquenessRatio=10, speckleWindowSize=100)
    # In the order of cv2.imread.
    pair = [np.atleast_3d(vx.io.read_image(file))[..., ::-1] for file in (left_file, right_file)]
    np.save(out, matcher.compute(*pair))
