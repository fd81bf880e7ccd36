"""A client that a process inherits from its parent."""

import json

import pytest

from tests.python.client.common import GOOD, aged, certified, lines_of, run_script
from tests.support.loopback import Answer, Provider, in_turn

# `in_children` leaves as a program does, with all the tidying up that this sets off.
PRELUDE = """
import random, signal, threading
kind, url, journal, *rest = sys.argv[1:]
Http = httpx.AsyncClient if kind == "async" else httpx.Client
Client = holdform.AsyncClient if kind == "async" else holdform.Client
loops = {}

def done(result):
    if not inspect.isawaitable(result):
        return result
    key = os.getpid(), threading.get_ident()
    if key not in loops:
        loops[key] = asyncio.new_event_loop()
    return loops[key].run_until_complete(result)

def connect(**options):
    return Client("openai/m", base_url=url, journal=journal, max_transport_retries=0, **options)

def ask(client, numbers):
    for number in numbers:
        assert done(client.extract(Person, str(number))).age == number

def in_children(count, work):
    for child in range(1, count + 1):
        if os.fork() == 0:
            signal.alarm(30)
            work(child)
            sys.exit()
    assert [os.wait()[1] for _ in range(count)] == [0] * count
"""
KINDS = pytest.mark.parametrize("kind", ["sync", "async"])


@KINDS
@pytest.mark.parametrize("http", ["own", "borrowed", "wrapped", "given in the child"])
def test_each_process_gets_the_answers_to_its_own_prompts(kind, http, tmp_path):
    script = """
random.seed(1)
how, ca_file = rest
trust = ssl.create_default_context(cafile=ca_file)

class Wrapper(httpx.BaseTransport, httpx.AsyncBaseTransport):
    def __init__(self, inner):
        self.inner = inner
    def handle_request(self, request):
        return self.inner.handle_request(request)
    def handle_async_request(self, request):
        return self.inner.handle_async_request(request)

plain = (httpx.AsyncHTTPTransport if kind == "async" else httpx.HTTPTransport)(verify=trust)
http = Http(transport=Wrapper(plain) if how == "wrapped" else plain)
make = lambda: connect(ca_file=ca_file) if how == "own" else connect(http_client=http)
client = None if how == "given in the child" else make()
if client:
    ask(client, [0])
else:
    done(http.post(url, json={"messages": [{"role": "user", "content": "0"}]}))

def work(child):
    mine = client or make()
    ask(mine, range(100 * child, 100 * child + 10))
    done(mine.aclose() if kind == "async" else mine.close())
    done(http.aclose() if kind == "async" else http.close())

in_children(3, work)
ask(client or make(), [1])
"""
    journal = tmp_path / "calls.jsonl"
    with Provider(aged, certified(tmp_path)) as provider:
        ended = run_script(
            PRELUDE + script, kind, provider.url, journal, http, tmp_path / "cert.pem"
        )
    assert ended.stderr == ""
    # One for each child, and the parent's first is still good after them.
    assert provider.connections == 4
    ids = [line["run_id"] for line in lines_of(journal)]
    assert len(ids) == len(set(ids)) == 31 + (http != "given in the child")


@KINDS
@pytest.mark.parametrize("borrowed", ["", "yes"])
def test_a_fork_amid_the_calls_of_other_threads_harms_neither_side(kind, borrowed, tmp_path):
    script = """
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-5)
client = connect(http_client=Http() if rest[0] else None)
ask(client, [0])
forking = True

def keep_asking():
    while forking:
        ask(client, [1, 2, 3])

def work(child):
    ask(client, [100 + child])
    os._exit(0)

# An httpx.AsyncClient serves one loop.
with ThreadPoolExecutor() as pool:
    if rest[0] and kind == "async":
        client = connect(http_client=Http())
    threads = [pool.submit(keep_asking) for _ in range(1 if rest[0] and kind == "async" else 3)]
    try:
        wait_for(lambda: len(Path(journal).read_text().splitlines()) > 6)
        for _ in range(4):
            in_children(2, work)
    finally:
        forking = False
    for thread in threads:
        thread.result()
"""
    journal = tmp_path / "calls.jsonl"
    with Provider(aged) as provider:
        run_script(PRELUDE + script, kind, provider.url, journal, borrowed)
    assert len(lines_of(journal)) == len(provider.requests)


@KINDS
def test_a_child_that_leaves_a_batch_does_not_end_the_parents_calls(kind, tmp_path):
    script = """
def on_result(index, _):
    print(index, flush=True)
    if index == 0:
        in_children(1, lambda _: None)

work = connect().extract_many(Person, "0 1 2".split(), on_result=on_result)
people = asyncio.run(work) if kind == "async" else work
assert [person.age for person in people] == [0, 1, 2], people
"""
    journal = tmp_path / "calls.jsonl"
    with Provider(lambda request: aged(request, 0.2 if request.prompt == "0" else 1)) as provider:
        ended = run_script(PRELUDE + script, kind, provider.url, journal)
    assert sorted(ended.stdout.split()) == ["0", "1", "2"]
    assert len(lines_of(journal)) == 3


def test_only_the_parent_goes_on_with_a_stream(tmp_path):
    script = """
items = connect().stream(Person, "?")
next(items)

def work(_):
    try:
        list(items)
    except RuntimeError as error:
        print(error)

in_children(1, work)
assert list(items)[-1] == ADA
"""
    journal = tmp_path / "calls.jsonl"
    with Provider(in_turn(Answer(GOOD, pace=0.1))) as provider:
        ended = run_script(PRELUDE + script, "sync", provider.url, journal)
    assert "began before a fork" in ended.stdout
    assert [json.loads(line["response"]) for line in lines_of(journal)] == [json.loads(GOOD)]


def test_a_child_does_not_wait_for_a_thread_that_did_not_come_along():
    script = """
from holdform import _extraction
loads, inside, forked = _extraction.loads, threading.Event(), threading.Event()

def slow_loads(_):
    _extraction.loads = loads
    inside.set()
    forked.wait()

_extraction.loads = slow_loads
threading.Thread(target=lambda: holdform.Partial(1, "[1]").data, daemon=True).start()
inside.wait()
in_children(1, lambda _: print(holdform.Partial(1, "[2]").data))
forked.set()
"""
    assert run_script(PRELUDE + script, "sync", "", "").stdout == "[2]\n"
