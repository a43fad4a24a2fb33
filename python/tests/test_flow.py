import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import scenes
import viennacl_ext as vx


def test_finds_a_pan(estimate):
    result = estimate(*scenes.pan(2))
    assert result.flow.shape == (scenes.HEIGHT, scenes.WIDTH, 2)
    assert_allclose(np.median(result.flow, axis=(0, 1)), [3, -2], atol=0.05)
    assert result.backward is None


def test_has_the_bits_of_the_command(drive, vclx, tmp_path):
    frames = drive[0][0], drive[1][0]
    for name, image in zip(("a.png", "b.png"), frames):
        vx.io.write_png(tmp_path / name, image)
    options = "-o f.flo --backward b.flo --cost c.png --preset fast --grid 2"
    vclx("flow", "a.png", "b.png", *options.split())
    result = vx.flow.Estimator(preset="fast", grid=2, backward=True, cost=True)(*frames)
    assert_array_equal(result.flow, vx.io.read_flow(tmp_path / "f.flo"), strict=True)
    assert_array_equal(result.backward, vx.io.read_flow(tmp_path / "b.flo"), strict=True)
    assert_array_equal(result.cost, vx.io.read_image(tmp_path / "c.png"), strict=True)


def test_a_sequence_and_a_stream_equal_their_pairs(drive):
    estimate = vx.flow.Estimator(preset="fast", temporal_hints=False)
    frames = [left for left, _ in drive]
    estimate.next(frames[-1])
    estimate.reset()
    first, *followed = [estimate.next(frame) for frame in frames]
    assert first is None
    pairs = list(itertools.pairwise(frames))
    for pair, step, streamed in zip(pairs, followed, estimate.stream(pairs), strict=True):
        assert_array_equal(step.flow, estimate(*pair).flow)
        assert_array_equal(streamed.flow, step.flow)


def test_a_result_is_the_next_calls_hint_on_the_device_or_off_it(estimate):
    frames = scenes.pan(3)
    last = estimate(*frames[:2]).flow
    hinted = estimate(*frames[1:], hints=last).flow
    assert_array_equal(hinted, estimate(*frames[1:], hints=last.numpy().astype(float)).flow)
    with pytest.raises(vx.ArgumentError, match=r"not \(height, width, 2\)"):
        estimate(*frames[1:], hints=last[..., 0])
