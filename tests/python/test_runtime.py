"""Devices, the cache, threads, signals and forks."""

import shutil
import signal
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import clstat
import numpy as np
import pytest
from clstat import _native, _plans
from support import output_of, python


def test_devices():
    current = clstat.current_device()
    assert clstat.devices()[current.index] == current
    held = clstat.to_device(np.ones(3, "f4"))
    try:
        for device in clstat.devices():
            assert clstat.use_device(device) == device
        assert clstat.use_device(current.name.upper()) == current
        assert clstat.to_device(held, current) is held
        assert clstat.sum(held, where=clstat.to_device([True, False, True])) == 2
        with pytest.raises(RuntimeError, match=f"no OpenCL device matches(.|\n)*{current.platform}"):
            clstat.use_device("abacus")
        assert clstat.current_device() == current
    finally:
        clstat.use_device(None)


def test_without_a_device_the_error_says_what_to_install(tmp_path):
    source = """
        import clstat
        print(clstat.devices())
        try:
            clstat.mean([1])
        except RuntimeError as error:
            print(error)
    """
    output = output_of(python(source, OCL_ICD_VENDORS=str(tmp_path)))
    assert output.startswith("[]") and "apt install pocl-opencl-icd" in output


def test_without_the_loader_the_import_says_what_to_install(tmp_path):
    shutil.copytree(Path(clstat.__file__).parent, tmp_path / "clstat")
    module = tmp_path / "clstat" / Path(_native.__file__).name
    module.write_bytes(module.read_bytes().replace(b"libOpenCL.so.1\0", b"libOpenCL.so.9\0"))
    source = """
        try:
            import clstat
        except ImportError as error:
            print(error)
    """
    assert "apt install pocl-opencl-icd" in output_of(python(source, PYTHONPATH=str(tmp_path)))


def test_an_array_beyond_the_device_is_summed_but_cannot_stay_there():
    source = """
        import clstat, numpy
        array = numpy.zeros(clstat.current_device().max_array_bytes + 1, "u1")
        array[-1] = 7
        print(clstat.sum(array))
        try:
            clstat.to_device(array)
        except MemoryError as error:
            print(error)
    """
    output = output_of(python(source, POCL_MEMORY_LIMIT="1"))
    assert output.startswith("7\n") and "in one piece" in output


@pytest.fixture
def configured(monkeypatch):
    """The kinds of function that are configured from here on."""
    kinds, configure = [], _native.configure
    monkeypatch.setattr(_native, "configure", lambda *arguments: kinds.append(arguments[1]) or configure(*arguments))
    clstat.clear_cache()
    return kinds


def test_functions_are_cached_within_a_bound(configured):
    held = clstat.to_device(np.ones(200, "f4"))
    for size in [1, 1, *range(2, _plans.MAX_PLANS + 1), 1]:
        assert clstat.sum(held[:size]) == size
    assert len(configured) == _plans.MAX_PLANS
    clstat.sum(held)
    clstat.sum(held[:1])
    assert len(configured) == _plans.MAX_PLANS + 1
    clstat.sum(held[:2])
    assert len(configured) == _plans.MAX_PLANS + 2


def test_the_cache_holds_few_bytes_and_no_arrays(configured, monkeypatch):
    array = np.ones((5, 1000), "f4")
    monkeypatch.setattr(_plans, "MAX_BYTES", 3000)
    for _ in range(2):
        clstat.sum(array, 0)
    assert len(configured) == 2
    clstat.sum(array)
    watched = weakref.ref(array)
    del array
    assert watched() is None


def test_the_cache_counts_the_scratch_memory_of_every_kind_of_function(monkeypatch):
    frames = clstat.to_device(np.ones((2, 128, 128), "f4"))
    regions = clstat.Regions.tiles((128, 128), (1, 2))
    monkeypatch.setattr(_plans, "MAX_BYTES", 100_000)
    clstat.clear_cache()
    clstat.histogram(frames, 65536)
    clstat.region_statistics(frames, regions)
    clstat.sigma_clip(clstat.to_device(np.ones(2000, "f4")), axis=0, offset=np.zeros(2000))
    assert not _plans._cache
    clstat.sum(frames)
    assert len(_plans._cache) == 1


def test_plans_go_with_their_regions(configured):
    frame = np.ones((16, 16), "f4")
    regions = clstat.Regions.rings(frame.shape, (8, 8), 2)
    for _ in range(2):
        clstat.region_statistics(frame, regions)
        clstat.region_statistics(frame, regions, ddof=1)
        clstat.region_statistics(frame, regions.labels)
    assert (len(configured), len(_plans._cache)) == (4, 2)
    del regions
    assert not _plans._cache


@pytest.mark.parametrize("option", ["offset", "scale", "weights", "ignore_value", "valid_range"])
@pytest.mark.parametrize("image", [np.ones((500, 500)), np.ones((100, 100)).tolist()], ids=["array", "lists"])
def test_an_image_as_an_option_gives_a_short_message(option, image):
    with pytest.raises(ValueError, match=f"^{option} is .*; it must be") as refusal:
        clstat.sigma_clip(np.ones((16, 4), "f4"), axis=0, **{option: image})
    assert len(str(refusal.value)) < 200


def test_a_cached_function_gives_each_call_its_own_outputs(configured):
    results = [clstat.sum(clstat.to_device(np.full((5, 1000), n, "f4")), 0) for n in range(3)]
    assert len(configured) == 1
    assert [sums.tolist() for sums in results] == [[5 * n] * 1000 for n in range(3)]


def test_threads_get_their_own_results():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: clstat.sum(np.full(5000, n, "f4")), range(200))) == list(range(0, 10**6, 5000))


def test_ctrl_c_ends_a_wait_during_which_other_threads_run():
    # The search would take hours. The thread that reports on it runs only if the waiting one has let go of the GIL.
    process = python("""
        import signal, threading, time, clstat, numpy
        from clstat._plans import Plan

        def report():
            time.sleep(0.3)
            print("waiting", flush=True)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        run = Plan.run
        Plan.run = lambda *arguments: threading.Thread(target=report).start() or run(*arguments)
        video = numpy.zeros((201, 512, 512), "u1")
        clstat.patch_search(video, 100, patch=3, window=127, past=100, future=100, region=(128, 128, 256, 256))
    """)
    try:
        assert process.stdout.readline() == "waiting\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=300)[0].endswith("KeyboardInterrupt\n")
    finally:
        process.kill()


@pytest.mark.parametrize(
    "call",
    [
        "clstat.mean_std(array.astype('i2'))",
        "clstat.to_device(array).get()",
        "clstat.sum(array, 0)",
    ],
    ids=["compiling", "copying", "waiting"],
)
def test_python_exits_cleanly_while_daemon_threads_are_inside_calls(call, request, tmp_path):
    compiles = request.node.callspec.id == "compiling"
    source = f"""
        import threading, time, clstat, numpy
        array = numpy.ones((1000, 1000), "f4")
        clstat.current_device() if {compiles} else {call}

        def work():
            while True:
                {call}

        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
        print("done")
    """
    assert output_of(python(source, **({"POCL_CACHE_DIR": str(tmp_path)} if compiles else {}))) == "done\n"


def test_an_exit_handler_can_still_join_a_thread_that_is_inside_a_call():
    source = """
        import atexit, threading, time, numpy
        stop = threading.Event()
        atexit.register(lambda: stop.set() or thread.join() or print("joined"))
        import clstat

        def work():
            while not stop.is_set():
                clstat.to_device(numpy.ones(10**6, "f4"))

        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        time.sleep(0.2)
    """
    assert output_of(python(source)) == "joined\n"


def test_a_fork_after_use_gets_a_clear_error():
    source = """
        import os, pickle, sys, warnings, clstat, numpy
        warnings.simplefilter("ignore", DeprecationWarning)
        ones = numpy.ones(3, "f4")

        def in_child(work):
            if os.fork() == 0:
                work()
                sys.exit()
            assert os.wait()[1] == 0

        def after_use():
            print((found + pickle.loads(pickle.dumps(found))).sum)
            for call in (lambda: clstat.statistics(ones), lambda: clstat.sum(held), held.get, clstat.devices):
                try:
                    call()
                except RuntimeError as error:
                    print("spawn" in str(error))

        in_child(lambda: print(clstat.sum(ones)))
        found, held = clstat.statistics(ones), clstat.to_device(ones)
        in_child(after_use)
        print(clstat.sum(held))
    """
    assert output_of(python(source)).split() == ["3.0", "6.0", "True", "True", "True", "True", "3.0"]


def test_a_drivers_compiler_prints_nothing(tmp_path):
    source = "import clstat, numpy; print(clstat.sum(numpy.ones(3, 'u1')))"
    # PoCL adds these options to every build, and its compiler warns of the second.
    environment = {"POCL_EXTRA_BUILD_FLAGS": "-DTWICE=1 -DTWICE=2", "POCL_CACHE_DIR": str(tmp_path)}
    assert output_of(python(source, CLSTAT_CACHE_DIR=str(tmp_path), **environment)) == "3\n"
