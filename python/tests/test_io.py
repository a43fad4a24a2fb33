import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal

import scenes
import viennacl_ext as vx


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_images_come_back_in_rgb(dtype, tmp_path):
    image = np.random.default_rng(0).integers(np.iinfo(dtype).max, size=(5, 7, 3), dtype=dtype)
    vx.io.write_png(tmp_path / "é.png", image, channels="bgr")
    assert_array_equal(vx.io.read_image(tmp_path / "é.png"), image[..., ::-1], strict=True)
    with pytest.raises(vx.ArgumentError, match="channels="):
        vx.io.write_png(tmp_path / "unknown.png", image)


def test_reads_a_ppm_from_its_bytes(tmp_path):
    (tmp_path / "a.ppm").write_bytes(b"P6 2 1 255\n" + bytes(range(6)))
    assert vx.io.read_image(str(tmp_path / "a.ppm")).tolist() == [[[0, 1, 2], [3, 4, 5]]]


@pytest.mark.parametrize("name", ["d.pfm", "d.png", "d.tif"])
def test_disparities_come_back(name, tmp_path):
    disparity = np.array([[1.5, np.nan, 3], [4, 5.25, 6]])
    vx.io.write_disparity(tmp_path / name, disparity)
    assert_array_equal(vx.io.read_disparity(tmp_path / name), disparity)


@pytest.mark.parametrize("name", ["f.flo", "f.png"])
def test_flows_come_back(name, tmp_path):
    flow = np.arange(24).reshape(3, 4, 2) / 4 - 2
    vx.io.write_flow(tmp_path / name, flow)
    assert_array_equal(vx.io.read_flow(tmp_path / name), flow)


def test_a_still_flow_is_white_and_an_unknown_disparity_black():
    assert (vx.io.colourise(np.zeros((2, 3, 2))) == 255).all()
    assert vx.io.colourise([[np.nan, 1, 2]]).any(axis=2).tolist() == [[False, True, True]]


def test_poses_come_back(tmp_path):
    turned = [[0, -1, 0, 1], [1, 0, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]]
    vx.io.write_poses(tmp_path / "kitti.txt", [np.eye(4), None, turned])
    poses, times = vx.io.read_poses(tmp_path / "kitti.txt")
    assert_allclose(poses, [np.eye(4), np.full((4, 4), np.nan), turned])
    assert times is None
    vx.io.write_poses(tmp_path / "tum.txt", poses, np.array([0.5, 1, 1.5]))
    poses, times = vx.io.read_poses(tmp_path / "tum.txt")
    assert_allclose(poses, [np.eye(4), turned], atol=1e-6)
    assert times.tolist() == [0.5, 1.5]


def test_a_cloud_ends_with_its_vertices(tmp_path):
    vx.io.write_ply(tmp_path / "c.ply", [[1, 2, 3], [4, 5, 6]], np.uint8([[7, 8, 9], [1, 2, 3]]))
    body = (tmp_path / "c.ply").read_bytes().split(b"end_header\n")[1]
    vertices = np.frombuffer(body, [("place", "<f4", 3), ("colour", "u1", 3)])
    assert vertices["place"].tolist() == [[1, 2, 3], [4, 5, 6]]
    assert vertices["colour"].tolist() == [[7, 8, 9], [1, 2, 3]]


def test_matrices_pass_to_and_from_scipy(tmp_path):
    matrix = scenes.poisson(4)[:, 1:] / 3
    vx.io.write_matrix(tmp_path / "ours.mtx", matrix)
    read = scipy.io.mmread(tmp_path / "ours.mtx", spmatrix=False)
    assert_array_equal(read.toarray(), matrix.toarray())
    scipy.io.mmwrite(tmp_path / "theirs.mtx", matrix.toarray())
    assert_array_equal(vx.io.read_matrix(tmp_path / "theirs.mtx").toarray(), matrix.toarray())


def test_a_recording_is_split_and_timed_and_names_a_bad_frame(write_frames, tmp_path):
    frames = scenes.pan(3)
    write_frames(frames)
    (tmp_path / "1.png").write_bytes((tmp_path / "1.png").read_bytes()[:100])
    with pytest.raises(vx.FileError, match="skip_bad"):
        list(vx.io.read_recording(tmp_path))
    with pytest.warns(vx.InputWarning, match="1.png"):
        read = list(vx.io.read_recording(tmp_path, layout="side-by-side", rate=4, skip_bad=True))
    assert [frame.time for frame in read] == [0, 0.5]
    assert_array_equal(np.hstack(read[1].images), frames[2])


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(OSError, match="absent.png"):
        vx.io.read_image(tmp_path / "absent.png")
    with pytest.raises(OSError, match="absent"):
        list(vx.io.read_recording(tmp_path / "absent", skip_bad=True))
