"""Scenes and systems whose truth is exact."""

import numpy as np
import scipy.ndimage
import scipy.sparse

SIZE = WIDTH, HEIGHT = 256, 160
DISPARITY = 9
FOCAL = 200.0
BASELINE = 0.3
CAMERA_HEIGHT = 1.2
FAR_WALL = 9.0
STEP = 0.15
RIG_OPTIONS = "--focal", FOCAL, "--baseline", BASELINE


def texture(height, width, seed=0):
    noise = np.random.default_rng(seed).normal(size=(height, width))
    grain = sum(s * scipy.ndimage.gaussian_filter(noise, s, mode="wrap") for s in (1, 2, 5))
    return np.clip(128 + 40 * grain / grain.std(), 0, 255).astype(np.uint8)


def wall(disparity=DISPARITY, seed=0):
    whole = texture(HEIGHT, WIDTH + disparity, seed)
    return whole[:, :WIDTH].copy(), whole[:, disparity:].copy()


def pan(count, right=3, down=-2):
    whole = texture(HEIGHT, WIDTH)
    return [np.roll(whole, (i * down, i * right), (0, 1)) for i in range(count)]


def view_from(x, z):
    """The image and the depth of a floor and a far wall."""
    rows, columns = np.indices((HEIGHT, WIDTH))
    across, down = (columns - (WIDTH - 1) / 2) / FOCAL, (rows - (HEIGHT - 1) / 2) / FOCAL
    depth = np.minimum(FAR_WALL - z, CAMERA_HEIGHT / np.maximum(down, 1e-9))
    places = np.array([down * depth - (z + depth) / 3, x + across * depth])
    texels_a_metre = 25
    image = scipy.ndimage.map_coordinates(
        texture(512, 512), places * texels_a_metre, order=1, mode="grid-wrap"
    )
    return image, depth


def depth_error(depth):
    """The median relative error of a depth image of the drive's first pair."""
    return np.nanmedian(abs(depth / view_from(0, 0)[1] - 1))


def drive(count=4):
    return [(view_from(0, i * STEP)[0], view_from(BASELINE, i * STEP)[0]) for i in range(count)]


def passing_square():
    """After 100 empty frames, a square of 24 pixels goes right by 4 a frame, from x = 40 to 84."""
    frames = np.repeat([texture(HEIGHT, WIDTH) // 2], 112, axis=0)
    for i, frame in enumerate(frames[100:]):
        frame[60:84, 40 + 4 * i : 64 + 4 * i] = 250
    return frames


def poisson(side):
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line))
