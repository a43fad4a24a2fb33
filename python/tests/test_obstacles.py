import dataclasses

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import scenes
import viennacl_ext as vx
from viennacl_ext.geometry import DepthPipeline, GridMosaic, Occupancy, VoxelMap

SMALL = {"max_voxels": 1 << 16}


@pytest.fixture(scope="module")
def results(calibration, drive):
    see = DepthPipeline(calibration, cloud=True, moving=True, obstacles=True)
    return [see(*pair) for pair in drive]


def test_the_floor_is_free_up_to_the_wall_and_unknown_behind_it(results):
    grid = results[0].grid
    assert grid.cells[grid.cell_at(5, 0)] == Occupancy.FREE
    assert grid.heights[grid.cell_at(5, 0)] == pytest.approx(0, abs=0.05)
    x, _ = grid.centres()
    assert_allclose(x[grid.cells == Occupancy.OCCUPIED].mean(), scenes.FAR_WALL, atol=0.2)
    assert (grid.cells[x > scenes.FAR_WALL + 1.5] == Occupancy.UNKNOWN).all()

    ahead = abs(grid.bearings) < 0.3
    depths = grid.ranges[ahead] * np.cos(grid.bearings[ahead])
    assert np.mean(abs(depths - scenes.FAR_WALL) < 0.3) > 0.9
    assert np.isnan(grid.ranges[0])
    wall = max(grid.obstacles, key=lambda each: each.cells)
    assert wall.box[0][1] < -4 < 4 < wall.box[1][1]
    assert wall.height == pytest.approx(2, abs=0.1)
    with pytest.raises(IndexError):
        grid.cell_at(100, 0)


def test_keywords_shape_the_grid_of_a_stream(calibration, drive):
    see = DepthPipeline(calibration, obstacles=True, obstacle_range=6, obstacle_cell_size=0.2)
    (streamed,) = see.stream(drive[:1])
    assert streamed.grid.cells.shape == (60, 60)
    assert_array_equal(streamed.grid.cells, see(*drive[0]).grid.cells)
    with pytest.raises(vx.ArgumentError, match="max_slope"):
        DepthPipeline(calibration, obstacles=True, obstacle_max_slope=80)


def test_maps_are_those_of_the_command(results, recorded_drive, vclx, tmp_path):
    vclx("map", *recorded_drive, "-o", "out", "--max-voxels", SMALL["max_voxels"])

    voxels, mosaic = VoxelMap(**SMALL), GridMosaic()
    for result in results:
        assert voxels.add(result)
        mosaic.add(result.grid, result.pose)
    points, colours = voxels.cloud()
    floor = points[points[:, 2] < 6]
    assert len(floor) > 500
    assert np.median(floor[:, 1]) == pytest.approx(scenes.CAMERA_HEIGHT, abs=0.03)
    assert not voxels.has_forgotten

    path = [result.pose[:3, 3] for result in results]
    vx.io.write_ply(tmp_path / "map.ply", points, colours)
    vx.io.write_ros_map(tmp_path / "map.yaml", mosaic.whole())
    picture = vx.io.map_picture(mosaic.whole(), path, points, colours)
    vx.io.write_png(tmp_path / "path.png", picture, channels="rgb")
    for name in ("map.ply", "map.yaml", "map.pgm", "path.png"):
        assert (tmp_path / name).read_bytes() == (tmp_path / "out" / name).read_bytes(), name


def test_a_map_takes_only_poses_that_fit_together(results):
    voxels = VoxelMap(**SMALL, min_frames=1)
    lost = dataclasses.replace(results[0], status="lost", pose=None)
    assert not voxels.add(lost)
    assert len(voxels.cloud()[0]) == 0
    lifted = np.eye(4)
    lifted[1, 3] = -100
    assert voxels.add(lost, lifted)
    assert voxels.cloud()[0][:, 1].max() < -90
    with pytest.warns(vx.InputWarning, match="anew"):
        voxels.add(dataclasses.replace(results[1], status="resumed"))
    assert voxels.cloud()[0][:, 1].min() > -10
    with pytest.raises(vx.ArgumentError, match="cloud=True"):
        voxels.add(dataclasses.replace(results[0], points=None))
    with pytest.raises(vx.ArgumentError, match="rotation"):
        voxels.add(results[0], 2 * np.eye(4))
