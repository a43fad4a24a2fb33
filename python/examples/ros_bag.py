"""From a ROS 1 or ROS 2 bag of a stereo camera to depth images and poses. It needs `rosbags`.

python ros_bag.py BAG /left/image_raw /right/image_raw OUT_FOLDER
"""

import argparse
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

import viennacl_ext as vx

NANOSECONDS = 10**9
SAME_MOMENT_NS = 2_000_000
"""Two cameras' stamps may differ by this much."""
WAITING_IMAGES = 30
"""How far one topic may be recorded ahead of the other."""

ENCODINGS = {
    "mono8": ("u1", [0]),
    "8UC1": ("u1", [0]),
    "mono16": ("u2", [0]),
    "16UC1": ("u2", [0]),
    "rgb8": ("u1", [0, 1, 2]),
    "bgr8": ("u1", [2, 1, 0]),
    "rgba8": ("u1", [0, 1, 2, 3]),
    "bgra8": ("u1", [2, 1, 0, 3]),
}
"""The type of a sample, and the channels in the order red, green, blue, alpha."""


def messages_of(bag: AnyReader, topics: list[str], kind: str) -> Iterator[tuple[int, Any]]:
    """Each with the index of its topic."""
    offered = [each for each in bag.connections if each.msgtype == f"sensor_msgs/msg/{kind}"]
    for topic in topics:
        if not any(each.topic == topic and each.msgcount > 0 for each in offered):
            names = ", ".join(sorted({each.topic for each in offered})) or "none"
            raise SystemExit(f"the bag has no {kind} on {topic}; its topics of that type: {names}")
    for connection, _, data in bag.messages([each for each in offered if each.topic in topics]):
        yield topics.index(connection.topic), bag.deserialize(data, connection.msgtype)


def calibration_of(bag: AnyReader, image_topics: list[str]) -> vx.geometry.Calibration:
    topics = [topic.rpartition("/")[0] + "/camera_info" for topic in image_topics]
    left, right = (next(messages_of(bag, [topic], "CameraInfo"))[1] for topic in topics)
    return vx.geometry.Calibration.from_camera_info(left, right)


def stamp_of(image: Any) -> int:
    return int(image.header.stamp.sec) * NANOSECONDS + int(image.header.stamp.nanosec)


def pairs_of(bag: AnyReader, topics: list[str]) -> Iterator[tuple[Any, Any]]:
    """By their stamps. An image whose partner was dropped is left out."""
    left: deque[Any] = deque(maxlen=WAITING_IMAGES)
    right: deque[Any] = deque(maxlen=WAITING_IMAGES)
    for camera, image in messages_of(bag, topics, "Image"):
        (left, right)[camera].append(image)
        while left and right:
            lead = stamp_of(left[0]) - stamp_of(right[0])
            if abs(lead) <= SAME_MOMENT_NS:
                yield left.popleft(), right.popleft()
            else:
                (right if lead > 0 else left).popleft()


def pixels_of(image: Any) -> NDArray[Any]:
    if image.encoding not in ENCODINGS:
        raise SystemExit(f"the images are {image.encoding}, not one of {', '.join(ENCODINGS)}")
    sample, order = ENCODINGS[image.encoding]
    rows = image.data.reshape(image.height, image.step)
    samples = rows[:, : image.width * len(order) * np.dtype(sample).itemsize]
    typed = samples.view((">" if image.is_bigendian else "<") + sample)
    pixels: NDArray[Any] = typed.reshape(image.height, image.width, len(order))[..., order]
    return pixels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bag", type=Path)
    parser.add_argument("topics", nargs=2, help="the left and the right camera's images")
    parser.add_argument("out", type=Path)
    parser.add_argument("--rectified", action="store_true", help="as image_rect's are")
    given = parser.parse_args()

    poses, times = [], []
    with AnyReader([given.bag], default_typestore=get_typestore(Stores.LATEST)) as bag:
        calibration = calibration_of(bag, given.topics)
        pipeline = vx.geometry.DepthPipeline(calibration, pose=True, rectified=given.rectified)
        given.out.mkdir(parents=True, exist_ok=True)
        for left, right in pairs_of(bag, given.topics):
            result = pipeline(pixels_of(left), pixels_of(right))
            assert result.depth is not None
            vx.io.write_depth(given.out / f"{stamp_of(left)}.pfm", result.depth)
            poses.append(result.pose)
            times.append(Decimal(stamp_of(left)) / NANOSECONDS)
    if not poses:
        raise SystemExit("no two images have the same stamp: the cameras are not synchronised")
    vx.io.write_poses(given.out / "poses.txt", poses, times)
    print(f"{len(poses)} pairs, {sum(pose is not None for pose in poses)} poses")


if __name__ == "__main__":
    main()
