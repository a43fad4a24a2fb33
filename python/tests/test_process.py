"""Threads, lifetimes, signals, forks and the interpreter's exit."""

import gc
import itertools
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import scenes
import viennacl_ext as vx


def test_threads_share_one_matcher(match):
    pairs = [scenes.wall(disparity) for disparity in range(3, 27)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda pair: match(*pair).disparity.numpy(), pairs))
    for disparity, pair in zip(found, pairs, strict=True):
        assert_array_equal(disparity, match(*pair).disparity)


@pytest.mark.parametrize("order", list(itertools.permutations(["context", "matcher", "stream"])))
def test_a_result_outlives_what_made_it(order, match, pair):
    alive = {"context": vx.Context()}
    alive["matcher"] = vx.stereo.SGM(disparities=32, context=alive["context"])
    alive["stream"] = alive["matcher"].stream(itertools.repeat(pair))
    results = [next(alive["stream"]), alive["matcher"](*pair)]
    for name in order:
        del alive[name]
        gc.collect()
    for result in results:
        assert_array_equal(result.disparity, match(*pair).disparity)


def test_an_algorithm_says_why_it_cannot_be_pickled(match):
    with pytest.raises(TypeError, match="make it in the process"):
        pickle.dumps(match)


def test_exits_cleanly_amid_work(python):
    printed = python("""
        import itertools, threading, scenes, viennacl_ext as vx
        pair = scenes.wall()
        match = vx.stereo.SGM(disparities=32)
        stream = match.stream(itertools.repeat(pair))
        next(stream)
        started = threading.Barrier(3)
        def work():
            match(*pair)
            started.wait()
            while True:
                match(*pair).disparity.numpy()
        for _ in range(2):
            threading.Thread(target=work, daemon=True).start()
        started.wait()
        unread = match(*pair)
        print("leaving")
    """)
    assert printed == "leaving\n"


ENDLESS_SOLVE = """
        import os, signal, threading, numpy as np, scenes, viennacl_ext as vx
        import scipy.sparse
        rows = 2_000_000
        chain = scipy.sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(rows, rows))
        solver = vx.linalg.Solver(chain, method="cg", precondition="none", max_iterations=10**9)
"""


def test_ctrl_c_from_another_thread_stops_a_solve(python):
    printed = python(f"""{ENDLESS_SOLVE}
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            solver(np.ones(rows))
        except KeyboardInterrupt:
            print(solver(np.zeros(rows))[1].converged)
    """)
    assert printed == "True\n"


def test_exits_though_a_daemon_thread_solves(python):
    printed = python(f"""{ENDLESS_SOLVE}
        import time
        threading.Thread(target=solver, args=[np.ones(rows)], daemon=True).start()
        time.sleep(1)
        print("leaving")
    """)
    assert printed == "leaving\n"


def test_a_forked_child_is_told_to_spawn(python):
    printed = python("""
        import os, scenes, viennacl_ext as vx
        match = vx.stereo.SGM(disparities=32)
        result = match(*scenes.wall())
        if os.fork() == 0:
            try:
                match(*scenes.wall())
            except vx.DeviceError as refusal:
                print(refusal)
        else:
            raise SystemExit(os.wait()[1] != 0)
    """)
    assert '"spawn"' in printed


def test_without_a_driver_it_says_what_to_install(python, tmp_path):
    others = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
    script = """
        import viennacl_ext as vx
        try:
            vx.stereo.SGM()
        except vx.DeviceError as refusal:
            print(vx.devices(), refusal)
    """
    printed = python(script, env={**others, "OCL_ICD_VENDORS": str(tmp_path)})
    assert printed.startswith("[] ")
    assert "pocl-opencl-icd" in printed


def test_memory_is_flat_over_many_calls(python):
    printed = python("""
        import resource, scenes, viennacl_ext as vx
        pair = [image[:16, :48] for image in scenes.wall(3)]
        match = vx.stereo.BM(preset="fast", disparities=16, check=False, level_rows=False)
        for calls in (1000, 10_000):
            for _ in range(calls):
                match(*pair).disparity.numpy()
            with open("/proc/self/statm") as sizes:
                resident = int(sizes.read().split()[1]) * resource.getpagesize()
            print(resident, match.context.allocated_bytes)
    """)
    host_growth, device_growth = np.diff(np.loadtxt(printed.splitlines()), axis=0)[0]
    assert host_growth < 1 << 20
    assert device_growth == 0
