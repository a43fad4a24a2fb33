import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

import scenes
import viennacl_ext as vx

START_S = 1_700_000_000
FRAME_NS = 100_000_000


def test_the_manuals_snippet_runs_on_the_demos_files(vclx, tmp_path, monkeypatch):
    vclx("demo", "-o", "demo")
    monkeypatch.chdir(tmp_path / "demo")
    found = runpy.run_path(Path(__file__).parents[2] / "examples/snippets/python.py")
    for name, truth in (
        ("disparity", vx.io.read_disparity("truth.pfm")),
        ("flow", vx.io.read_flow("true-flow.flo")),
    ):
        assert_allclose(found[name][350, 480], truth[350, 480], atol=0.5)
    assert_allclose(found["a"] @ found["x"], found["b"], atol=1e-7)


def test_the_stand_in_for_sgbm_gives_sixteenths(python, pair, tmp_path):
    for name, image in zip(("l.png", "r.png"), pair):
        vx.io.write_png(tmp_path / name, image)
    python("stereo_sgbm.py", "l.png", "r.png", "d.npy")
    disparity = np.load(tmp_path / "d.npy")
    assert disparity.dtype == np.int16
    assert (disparity.min(), np.median(disparity)) == (-16, 16 * scenes.DISPARITY)


def test_the_loaders_workers_find_the_flow(python, write_frames):
    write_frames(scenes.pan(4))
    names = [f"{i}.png" for i in range(4)]
    motions = np.loadtxt(python("flow_loader.py", *names).splitlines())
    assert_allclose(motions, [[3, -2]] * 3, atol=0.05)


def test_the_elements_error_falls_with_the_square_of_their_size(python):
    coarse, fine = (float(python("finite_elements.py", cells).split()[-1]) for cells in (30, 60))
    assert coarse / fine == pytest.approx(4, rel=0.05)


def camera_messages(types, is_ros1, x, frame, image):
    stamp = types["builtin_interfaces/msg/Time"](sec=START_S, nanosec=frame * FRAME_NS)
    numbering = {"seq": frame} if is_ros1 else {}
    header = types["std_msgs/msg/Header"](stamp=stamp, frame_id="camera", **numbering)
    common = {"header": header, "height": scenes.HEIGHT, "width": scenes.WIDTH}
    camera = np.diag([scenes.FOCAL, scenes.FOCAL, 1])
    camera[:2, 2] = (np.array(scenes.SIZE) - 1) / 2
    projection = np.column_stack([camera, [-scenes.FOCAL * x, 0, 0]])
    matrices = {"d": np.zeros(5), "k": camera, "r": np.eye(3), "p": projection}
    yield (
        "camera_info",
        types["sensor_msgs/msg/CameraInfo"](
            **common,
            **{name.upper() if is_ros1 else name: m.ravel() for name, m in matrices.items()},
            distortion_model="plumb_bob",
            binning_x=0,
            binning_y=0,
            roi=types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, do_rectify=False),
        ),
    )
    padded = np.pad(np.repeat(image, 3, axis=1), ((0, 0), (0, 8)))
    yield (
        "image_raw",
        types["sensor_msgs/msg/Image"](
            **common, encoding="bgr8", is_bigendian=0, step=padded.shape[1], data=padded.ravel()
        ),
    )


def record(path, is_ros1, pairs, dropped):
    store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    serialize = store.serialize_ros1 if is_ros1 else store.serialize_cdr
    connections = {}
    with rosbag1.Writer(path) if is_ros1 else rosbag2.Writer(path, version=9) as bag:
        for frame, pair in enumerate(pairs):
            for side, x, image in zip(("left", "right"), (0, scenes.BASELINE), pair):
                if (frame, side) == dropped:
                    continue
                for name, message in camera_messages(store.types, is_ros1, x, frame, image):
                    topic, kind = f"/{side}/{name}", message.__msgtype__
                    if topic not in connections:
                        connections[topic] = bag.add_connection(topic, kind, typestore=store)
                    bag.write(connections[topic], (frame + 1) * FRAME_NS, serialize(message, kind))


@pytest.mark.parametrize("name", ["ros1.bag", "ros2"])
def test_a_bag_becomes_depth_and_poses(name, python, drive, tmp_path):
    record(tmp_path / name, name == "ros1.bag", drive, dropped=(2, "right"))
    python("ros_bag.py", name, "/left/image_raw", "/right/image_raw", "out")
    poses, times = vx.io.read_poses(tmp_path / "out/poses.txt")
    assert_allclose(times - START_S, [0, 0.1, 0.3], atol=1e-6)
    assert_allclose(poses[:, 2, 3], np.array([0, 1, 3]) * scenes.STEP, atol=0.02)
    depth = vx.io.read_disparity(tmp_path / f"out/{START_S * 10**9}.pfm")
    assert scenes.depth_error(depth) < 0.02
