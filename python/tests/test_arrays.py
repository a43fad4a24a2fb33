import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import scenes
import viennacl_ext as vx


def read_only(image):
    return np.frombuffer(image.tobytes(), image.dtype).reshape(image.shape)


class Elsewhere:
    """An array on another kind of device, which DLPack alone can bring to the host."""

    def __init__(self, image):
        self._image = image

    def __dlpack_device__(self):
        return 10, 0  # ROCm

    def __dlpack__(self, *, dl_device=None, **options):
        assert dl_device == (1, 0)
        return self._image.__dlpack__(**options)


FORMS = {
    "columns first": np.asfortranarray,
    "cropped": lambda image: np.pad(image, 5)[5:-5, 5:-5],
    "every other": lambda image: np.repeat(image, 2, axis=1)[:, ::2],
    "backwards": lambda image: image[::-1, ::-1].copy()[::-1, ::-1],
    "upwards": lambda image: image[::-1].copy()[::-1],
    "read-only": read_only,
    "one channel": lambda image: image[..., None],
    "broadcast colour": lambda image: np.broadcast_to(image[..., None], (*image.shape, 3)),
    "with alpha": lambda image: np.dstack([image] * 3 + [np.full_like(image, 255)]),
    "buffer": memoryview,
    "uploaded": vx.to_device,
    "in another context": lambda image: vx.to_device(image, vx.Context()),
    "elsewhere": Elsewhere,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_every_form_gives_the_same(form, dtype, match, pair):
    plain = [image.astype(dtype) for image in pair]
    assert_array_equal(match(*map(FORMS[form], plain)).disparity, match(*plain).disparity)


def test_deep_images_in_either_byte_order(match, pair):
    deep = [image.astype(np.uint16) * 16 + 3000 for image in pair]
    expected = match(*deep).disparity
    assert np.nanmedian(expected) == pytest.approx(scenes.DISPARITY, abs=0.1)
    assert_array_equal(match(*(image.astype(">u2") for image in deep)).disparity, expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_the_order_of_channels_counts(dtype, match):
    rgb = np.stack([scenes.wall(seed=seed) for seed in range(3)], axis=-1).astype(dtype)
    bgr = rgb[..., ::-1]
    expected = match(*rgb).disparity
    assert_array_equal(vx.stereo.SGM(disparities=32, channels="bgr")(*bgr).disparity, expected)
    assert not np.array_equal(match(*bgr).disparity, expected, equal_nan=True)


@pytest.mark.parametrize(
    ("change", "kind", "cause"),
    [
        (lambda image: image / 255, TypeError, "left image has pixels of float64"),
        (lambda image: None, TypeError, "not NoneType"),
        (lambda image: "left.png", TypeError, "not str"),
        (lambda image: image.ravel(), ValueError, r"shape \(40960,\)"),
        (lambda image: np.stack([image] * 3), ValueError, "channels last"),
        (lambda image: image[:0], ValueError, "not empty"),
        (lambda image: image[:100], ValueError, "256x100"),
    ],
)
def test_names_a_wrong_image(change, kind, cause, match, pair):
    with pytest.raises(kind, match=cause):
        match(change(pair[0]), pair[1])


def test_later_calls_overwrite_nothing(match):
    kept = [match(*scenes.wall(disparity)).disparity for disparity in range(3, 10)]
    assert all(each.is_on_device for each in kept)
    assert [round(np.nanmedian(each)) for each in kept] == list(range(3, 10))


def test_an_input_may_change_once_the_call_has_returned(match, pair):
    left, right = (image.copy() for image in pair)
    result = match(left, right)
    left[:] = right[:] = 0
    assert_array_equal(result.disparity, match(*pair).disparity)


def test_copies_are_the_callers_own(pair):
    array = vx.to_device(pair[0])
    for copy in (
        np.asarray(array),
        array.numpy(),
        np.from_dlpack(array, device="cpu"),
        pickle.loads(pickle.dumps(array)),
    ):
        assert_array_equal(copy, pair[0], strict=True)
        copy[:] = 0
    assert array.max() == pair[0].max()
    assert_array_equal(array[3:5] // 2, (array // 2)[3:5])
    with pytest.raises(TypeError, match="cannot be written"):
        array += 1
