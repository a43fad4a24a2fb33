import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import viennacl_ext as vx


@pytest.fixture(scope="module")
def frames(pair):
    return [np.roll(pair[0], (time, 4 * time), axis=(0, 1)) for time in range(3)]


def test_a_sequence_equals_the_command(frames, write_frames, vclx, tmp_path):
    write_frames(frames)
    vclx("points", "%d.png", "-o", "points.csv", "--corners", 50)
    table = np.genfromtxt(tmp_path / "points.csv", delimiter=",", names=True)
    track = vx.flow.PointTracker(corners=50)
    for time, frame in enumerate(frames):
        points, rows = track.next(frame), table[table["frame"] == time]
        assert_array_equal(points.ids, rows["id"])
        assert_array_equal(points.ages, rows["age"])
        assert_allclose(points.positions, np.c_[rows["x"], rows["y"]], atol=1e-3)
    assert len(points) == 50
    assert_allclose(np.nanmedian(points.motions, axis=0), [4, 1], atol=0.01)


def test_own_points(frames):
    track = vx.flow.PointTracker(corners=0)
    assert len(track.next(frames[0])) == 0
    assert track.add([(40, 30), (60, 20)]).tolist() == [1, 2]
    points = track.next(frames[1])
    assert points.is_given.all()
    assert_allclose(points.positions, [(44, 31), (64, 21)], atol=0.05)

    as_opencv_has_them = np.array([[[40, 30]], [[-9, 0]]])
    found = track(frames[0], frames[2], as_opencv_has_them)
    assert_allclose(found, [[[48, 32]], [[np.nan, np.nan]]], atol=0.05)
    assert track(frames[0], frames[2], []).size == 0
    with pytest.raises(ValueError, match="x and y must come last"):
        track(frames[0], frames[2], np.zeros((2, 3)))
