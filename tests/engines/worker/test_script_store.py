from concurrent.futures import ThreadPoolExecutor

from thinkcheck.core.exchange import Sampled, Script
from thinkcheck.engines.worker.script_store import DecodeTrace, ScriptedRequest, ScriptStore

REQUEST = ScriptedRequest(Script((1, 2), (3,), ("a\n",), 4))


def trace_of(length):
    tokens = tuple(Sampled(step, None, True, True) for step in range(length))
    return DecodeTrace((1, 2), tokens, (), (3,) * length)


def test_the_latest_trace_is_read_even_if_it_is_shorter_and_the_script_stays(tmp_path):
    store = ScriptStore(str(tmp_path))
    with store.post(REQUEST) as temperature:
        assert store.read_trace(temperature) is None
        for length in (1, 2000, 3):
            store.write_trace(temperature, trace_of(length))
            assert store.read_trace(temperature) == trace_of(length)
            assert store.read_request(temperature) == REQUEST


def test_a_trace_that_comes_after_the_client_has_left_leaves_no_file(tmp_path):
    store = ScriptStore(str(tmp_path))
    with store.post(REQUEST) as temperature:
        pass
    store.write_trace(temperature, trace_of(1))
    assert store.read_request(temperature) is None
    assert list(tmp_path.iterdir()) == []


def test_a_trace_is_never_read_half_written(tmp_path):
    store, traces = ScriptStore(str(tmp_path)), [trace_of(400), trace_of(1)]
    with store.post(REQUEST) as temperature, ThreadPoolExecutor(1) as model:
        store.write_trace(temperature, traces[0])
        writes = [model.submit(store.write_trace, temperature, trace) for trace in traces * 20]
        assert all(store.read_trace(temperature) in traces for _ in writes)
