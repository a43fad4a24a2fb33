import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import scenes
import viennacl_ext as vx
from viennacl_ext.geometry import Calibration, DepthPipeline, Odometry

CAMERA = [
    [scenes.FOCAL, 0, (scenes.WIDTH - 1) / 2],
    [0, scenes.FOCAL, (scenes.HEIGHT - 1) / 2],
    [0, 0, 1],
]


def test_depth_cloud_and_ground_are_in_metres(calibration, drive):
    result = DepthPipeline(calibration, cloud=True, ground=True)(*drive[0])
    assert scenes.depth_error(result.depth) < 0.02
    assert result.ground.camera_height == pytest.approx(scenes.CAMERA_HEIGHT, abs=0.05)
    assert_allclose(result.ground.normal, [0, -1, 0], atol=0.03)
    assert result.points.shape == result.colours.shape == (np.isfinite(result.depth).sum(), 3)
    assert np.percentile(result.points[:, 2], 75) == pytest.approx(scenes.FAR_WALL, rel=0.03)
    assert result.rig.baseline == pytest.approx(scenes.BASELINE)


def test_a_coloured_cloud_needs_the_order_of_channels(calibration, drive):
    reddish = [np.dstack([image // 4, image // 2, image]) for image in drive[0]]
    with pytest.raises(vx.ArgumentError, match="channels="):
        DepthPipeline(calibration, cloud=True)(*reddish)
    colours = DepthPipeline(calibration, cloud=True, channels="bgr")(*reddish).colours
    assert_array_equal(colours[:, 0] // 4, colours[:, 2])


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_depth_and_poses_are_those_of_the_command(
    preset, calibration, drive, recorded_drive, vclx, tmp_path
):
    vclx("stereo", "l/0.png", "r/0.png", *scenes.RIG_OPTIONS, "--depth", "z.pfm")
    depth = DepthPipeline(calibration)(*drive[0]).depth
    assert_array_equal(depth, vx.io.read_disparity(tmp_path / "z.pfm"))

    vclx("odometry", *recorded_drive, "-o", "command.txt", "--preset", preset)
    follow = Odometry(calibration, preset=preset)
    steps = [follow(*pair) for pair in drive]
    vx.io.write_poses(tmp_path / "own.txt", [step.pose for step in steps])
    assert (tmp_path / "own.txt").read_text() == (tmp_path / "command.txt").read_text()
    assert [step.status for step in steps] == ["started"] + ["tracked"] * 3
    assert_allclose(steps[-1].pose[:3, 3], [0, 0, 3 * scenes.STEP], atol=0.02)
    recorded = vx.io.read_recording(tmp_path / "l", tmp_path / "r", grey=True)
    assert_array_equal([step.pose for step in follow.stream(recorded)], [s.pose for s in steps])


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_dark_start_does_not_settle_the_order_of_the_cameras(is_streamed, calibration, drive):
    dark = np.zeros_like(drive[0])
    pairs = [dark, dark, dark, drive[0][::-1], drive[1][::-1]]
    follow = DepthPipeline(calibration, pose=True)
    with pytest.warns(vx.InputWarning):
        results = list(follow.stream(pairs)) if is_streamed else [follow(*pair) for pair in pairs]
    assert [result.status for result in results[3:]] == ["started", "tracked"]
    assert scenes.depth_error(results[3].depth) < 0.02


def test_a_rectified_rig_needs_its_unit_and_can_be_sent_to_a_worker():
    rig = {"size": scenes.SIZE, "focal": (200, 200), "baseline": 120}
    with pytest.raises(vx.CalibrationError, match="unit="):
        Calibration.from_rectified(**rig)
    sent = pickle.dumps(Calibration.from_rectified(**rig, unit=0.001))
    assert pickle.loads(sent).baseline == pytest.approx(0.12)


def test_opencvs_matrices_need_their_unit(drive):
    lens = np.zeros((1, 5))
    in_millimetres = CAMERA, lens, CAMERA, None, np.eye(3), [[-1000 * scenes.BASELINE], [0], [0]]
    with pytest.raises(vx.Error, match="unit="):
        Calibration.from_opencv(*in_millimetres, size=scenes.SIZE)
    calibration = Calibration.from_opencv(*in_millimetres, size=scenes.SIZE, unit=0.001)
    assert scenes.depth_error(DepthPipeline(calibration)(*drive[0]).depth) < 0.02


def test_reads_a_calibration_file(tmp_path):
    rows = [np.hstack([CAMERA, [[-scenes.FOCAL * x], [0], [0]]]) for x in (0, scenes.BASELINE)]
    file = tmp_path / "calib.txt"
    file.write_text("".join(f"P{i}: {' '.join(map(str, p.flat))}\n" for i, p in enumerate(rows)))
    assert Calibration.read(file).baseline == pytest.approx(scenes.BASELINE)


def test_refuses_images_of_another_rig(calibration, drive):
    with pytest.raises(vx.ArgumentError, match="256x160"):
        DepthPipeline(calibration)(*(image[:, :200] for image in drive[0]))
