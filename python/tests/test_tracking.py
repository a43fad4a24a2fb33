import csv

import pytest

import scenes
import viennacl_ext as vx


def test_follows_a_square():
    follow = vx.tracking.Tracker()
    seen = [follow(frame, i / 10) for i, frame in enumerate(scenes.passing_square())]
    (last,) = seen[-1]
    assert (last.id, last.state) == (1, "moved")
    assert (last.x, last.y) == pytest.approx((84 + 11.5, 71.5), abs=1)
    assert last.velocity == pytest.approx((40, 0), abs=4)
    assert (follow.foreground() != 0).sum() == last.area
    with pytest.raises(vx.ArgumentError, match="later than the last"):
        follow(scenes.passing_square()[-1], 0.5)
    assert [(track.id, track.state) for track in follow.finish()] == [(1, "up")]


def test_has_the_tracks_of_the_command(write_frames, vclx, tmp_path):
    frames = scenes.passing_square()
    write_frames(frames, "frames")
    vclx("track", "frames", "-o", "tracks.csv")
    rows = list(csv.DictReader((tmp_path / "tracks.csv").read_text().splitlines()))
    follow = vx.tracking.Tracker()
    tracks = [track for frame in frames for track in follow(frame)]
    assert len(tracks) == 12
    for track, row in zip(tracks, rows, strict=True):
        assert (track.id, track.state, track.area) == (
            int(row["id"]),
            row["state"],
            int(row["area"]),
        )
        assert (track.x, track.y) == pytest.approx((float(row["x"]), float(row["y"])), abs=0.01)
