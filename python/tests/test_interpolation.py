import numpy as np
import pytest
from numpy.testing import assert_array_equal

import scenes
import viennacl_ext as vx


@pytest.fixture(scope="module")
def interpolate():
    return vx.flow.Interpolator(channels="bgr")


@pytest.mark.parametrize(("dtype", "channels"), [(np.uint8, 0), (np.uint8, 4), (np.uint16, 3)])
def test_frames_keep_their_shape_type_and_channels(interpolate, dtype, channels):
    scale = np.iinfo(dtype).max // 255
    frames = [frame.astype(dtype) * scale for frame in scenes.pan(5)]
    if channels:
        frames = [np.dstack([frame // (c + 1) for c in range(channels)]) for frame in frames]
    interpolate.set_pair(frames[0], frames[4])
    made = [interpolate.at(i / 4) for i in range(5)]
    for i in (0, 4):
        assert_array_equal(made[i].numpy(), frames[i], strict=True)
    for found, truth in zip(made, frames):
        assert np.abs(found.numpy().astype(int) - truth)[16:-16, 16:-16].mean() < scale / 2


def test_a_sequence_has_the_bits_of_the_command(interpolate, write_frames, vclx, tmp_path):
    frames = [*scenes.pan(2), scenes.texture(scenes.HEIGHT, scenes.WIDTH, seed=1)]
    write_frames(frames, "in")
    vclx("interpolate", "in", "-o", "out")
    interpolate.reset()
    assert not interpolate.next(frames[0])
    for i in (1, 2):
        assert interpolate.next(vx.to_device(frames[i]))
        assert interpolate.at_scene_cut() == (i == 2)
        written = vx.io.read_image(tmp_path / f"out/{2 * i - 1:06}.png")
        assert_array_equal(interpolate.at(0.5), written)
    assert_array_equal(interpolate(*frames[1:], 0.6), frames[2])


def test_refusals(interpolate):
    first, second = scenes.pan(2)
    interpolate.reset()
    with pytest.raises(vx.ArgumentError, match="no pair"):
        interpolate.at(0.5)
    interpolate.set_pair(first, second)
    with pytest.raises(vx.ArgumentError, match="the time"):
        interpolate(second, first, 1.5)
    with pytest.raises(vx.ArgumentError, match="same format"):
        interpolate(first, np.dstack([second] * 3))
    with pytest.raises(vx.ArgumentError, match="mask"):
        interpolate(first, np.ma.masked_less(second, 100))
    with pytest.raises(vx.ArgumentError, match="4 channels"):
        interpolate.next(np.zeros((8, 8, 4), np.uint16))
    assert_array_equal(interpolate.at(0), first)
