import numpy as np
import pytest
from numpy.testing import assert_array_equal

import scenes
import viennacl_ext as vx


@pytest.mark.parametrize("kind", [vx.stereo.SGM, vx.stereo.BM])
def test_finds_a_wall_without_being_told_the_range(kind, pair):
    result = kind()(*pair)
    assert np.mean(abs(result.disparity - scenes.DISPARITY) < 0.5) > 0.8
    assert result.min_disparity <= scenes.DISPARITY < result.min_disparity + result.disparities


@pytest.mark.parametrize(
    ("kind", "keywords", "options"),
    [
        (vx.stereo.SGM, {}, ""),
        (
            vx.stereo.SGM,
            {"disparities": 32, "p2": 90, "fill": True},
            "--disparities 32 --p2 90 --fill",
        ),
        (
            vx.stereo.BM,
            {"preset": "fast", "block_size": 7},
            "--method bm --preset fast --block-size 7",
        ),
    ],
)
def test_has_the_bits_of_the_command(kind, keywords, options, drive, vclx, tmp_path):
    for name, image in zip(("l.png", "r.png"), drive[0]):
        vx.io.write_png(tmp_path / name, image)
    vclx("stereo", "l.png", "r.png", "-o", "d.pfm", "--confidence", "c.png", *options.split())
    result = kind(**keywords)(*drive[0])
    assert_array_equal(result.disparity, vx.io.read_disparity(tmp_path / "d.pfm"), strict=True)
    assert_array_equal(result.confidence, vx.io.read_image(tmp_path / "c.png"), strict=True)


def test_refuses_a_swapped_pair_and_goes_on(match, pair):
    with pytest.raises(vx.PairError, match="insist=True"):
        match(*reversed(pair))
    assert np.nanmedian(match(*pair).disparity) == pytest.approx(scenes.DISPARITY, abs=0.1)


def test_warns_of_a_range_that_is_too_short(match):
    with pytest.warns(vx.InputWarning) as caught:
        result = match(*scenes.wall(45))
    assert [str(each.message) for each in caught] == result.warnings
    assert caught[0].filename == __file__


def test_masks_and_masked_arrays_hide_the_same(match, pair):
    shown = np.ones(pair[0].shape, bool)
    shown[40:80, 100:150] = False
    by_mask = match(*pair, left_mask=shown).disparity
    assert np.isnan(by_mask[~shown]).all()
    assert_array_equal(match(np.ma.array(pair[0], mask=~shown), pair[1]).disparity, by_mask)
    assert_array_equal(
        match(*pair, left_mask=np.ma.array(shown | True, mask=~shown)).disparity, by_mask
    )
    with pytest.raises(vx.ArgumentError, match="masked values"):
        vx.to_device(np.ma.array(pair[0], mask=~shown))
    assert_array_equal(match(*pair, left_mask=shown * 256).disparity, by_mask)


def test_a_budget_and_a_split_keep_the_bits(match, pair):
    expected = match(*pair).disparity
    assert_array_equal(
        vx.stereo.SGM(disparities=32, memory_budget=8 << 20)(*pair).disparity, expected
    )
    twice = vx.Group([vx.best_device()] * 2)
    assert_array_equal(vx.stereo.SGM(disparities=32, split_over=twice)(*pair).disparity, expected)


def test_a_stream_keeps_the_order_and_raises_in_turn(match):
    pairs = [scenes.wall(disparity) for disparity in range(3, 12)]
    results = []
    with pytest.raises(TypeError, match="left image"):
        results.extend(match.stream([*pairs, (None, None)], vx.Group([vx.best_device()] * 2)))
    for result, pair in zip(results, pairs, strict=True):
        assert_array_equal(result.disparity, match(*pair).disparity)


@pytest.mark.parametrize(
    ("keywords", "kind", "cause"),
    [
        ({"disparites": 64}, TypeError, "did you mean 'disparities'"),
        ({"block_size": 5}, TypeError, "no parameter 'block_size'"),
        ({"disparities": 64.5}, TypeError, "disparities must be int"),
        ({"disparities": 2**40}, ValueError, "disparities cannot be"),
        ({"disparities": -1}, ValueError, "disparities"),
        ({"preset": "best"}, ValueError, '"accurate"'),
        ({"context": 0}, TypeError, "must be a Context"),
        ({"split_over": []}, TypeError, "must be a Group"),
        ({"channels": "grb"}, ValueError, '"bgr"'),
    ],
)
def test_names_a_wrong_parameter(keywords, kind, cause):
    with pytest.raises(kind, match=cause):
        vx.stereo.SGM(**keywords)


def test_describes_itself(match, pair):
    assert "disparities=32" in repr(match)
    assert match.context.device in set(vx.devices())
    assert "160x256 float32" in repr(match(*pair))
    assert vx.stereo.SGM(disparities=np.int64(48), fill=np.True_).parameters["disparities"] == 48
    assert all(f"\n{name} (" in vx.stereo.SGM.__doc__ for name in match.parameters)
