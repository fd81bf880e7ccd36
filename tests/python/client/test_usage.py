"""Usage, its cost, and where an answer came from. Costs are checked against genai-prices."""

import dataclasses
import json
import os
import pickle
import random
import time
from decimal import Decimal
from pathlib import Path

import genai_prices
import pydantic
import pytest
from genai_prices.data import providers
from genai_prices.types import TieredPrices

import holdform
from holdform import Usage
from holdform._usage import size_class, usage_from
from holdform.testing import Answer as Scripted
from holdform.testing import ScriptedClient
from tests.python.client.common import (
    ADA,
    BAD,
    GOOD,
    Person,
    busy,
    error,
    piece_from_claude,
    run_script,
)
from tests.support.loopback import KEY, Answer, Raw, chat

MINI, SONNET = "gpt-4o-mini", "claude-sonnet-4-5"


def from_openai(text=GOOD, model=MINI, request_id="req_1", **usage):
    body, _ = chat(Answer(text), None)
    body |= {"model": model, "usage": {"prompt_tokens": 1000, "completion_tokens": 100} | usage}
    return Raw(200, body, {"x-request-id": request_id})


def from_claude(**usage):
    content = [{"type": "text", "text": GOOD}]
    body = {"type": "message", "role": "assistant", "model": SONNET, "content": content}
    return Raw(200, body | {"stop_reason": "end_turn", "usage": {"output_tokens": 50} | usage})


def price(model=MINI, provider="openai", context=None, **tokens):
    usage = genai_prices.Usage(**{"input_tokens": 1000, "output_tokens": 100} | tokens)
    priced = genai_prices.calc_price(usage, model, provider_id=provider, price_context=context)
    assert priced.total_price > 0
    return priced.total_price


def test_usages_add_up():
    one, two = Usage(1, 2, 3, 4, 5), Usage(10, 20)
    assert one + two == sum([one, two]) == sum([two], one) == Usage(11, 22, 3, 4, 5)
    assert (one + two).total_tokens == 33
    assert list(dataclasses.asdict(one + two).values()) == [11, 22, 3, 4, 5]
    for other in (1, None, "1"):
        with pytest.raises(TypeError):
            one + other
        with pytest.raises(TypeError):
            other + one


def test_cached_and_reasoning_tokens_are_counted_and_priced(serve):
    reply = from_openai(
        prompt_tokens_details={"cached_tokens": 600},
        completion_tokens_details={"reasoning_tokens": 40},
    )
    client, _ = serve(from_openai(BAD), reply)
    result = client.extract_detailed(Person, "?")
    assert result.usage == Usage(2000, 200, cached_tokens=600, reasoning_tokens=40)
    assert [each.usage.cost for each in result.attempts] == [price(), price(cache_read_tokens=600)]
    assert result.usage.cost == sum(each.usage for each in result.attempts).cost
    assert pickle.loads(pickle.dumps(result)).usage.cost == result.usage.cost


@pytest.mark.parametrize("ttl", ["5m", "1h"])
def test_a_cache_write_is_priced_by_how_long_it_lasts(serve, ttl):
    reply = from_claude(input_tokens=100, cache_creation_input_tokens=900)
    mark = {"cache_control": {"type": "ephemeral", "ttl": ttl}}
    client, _ = serve(reply, model=f"anthropic/{SONNET}", extra_body=mark)
    tokens = {"output_tokens": 50, "cache_write_tokens": 900, f"cache_write_{ttl}_tokens": 900}
    assert client.extract_detailed(Person, "?").usage.cost == price(SONNET, "anthropic", **tokens)


def test_each_call_is_priced_by_the_model_that_served_it(serve):
    replies = from_openai(BAD, "gpt-4o-2024-08-06"), from_openai()
    client, _ = serve(*replies, model="openai/auto", fallback="openai/other", max_attempts=1)
    assert client.extract_detailed(Person, "?").usage.cost == price("gpt-4o") + price()


@pytest.mark.parametrize(
    ("model", "origin", "seller"),
    [
        ("openai/llama-3.3-70b-versatile", "https://api.groq.com", "groq"),
        ("groq/llama-3.3-70b-versatile", "https://proxy.example", "groq"),
        ("azure/gpt-4o", "https://mine.openai.azure.com", "azure"),
        ("bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0", "https://proxy.example", "aws"),
        ("vertex/claude-sonnet-4-5@20250929", "https://proxy.example", "google"),
        ("gemini/gemini-2.5-flash", "https://proxy.example", "google"),
        ("xai/grok-3", "https://proxy.example", "x-ai"),
        ("openai-compatible/gpt-4o", "https://proxy.example", None),
    ],
)
def test_the_seller_is_known_by_its_address_or_else_its_exact_name(model, origin, seller):
    tokens = (1000, 100, 0, 0, 0)
    usage = usage_from(tokens, [((model, "", origin, "", True), int(time.time()), tokens)])
    assert usage.cost == (seller and price(model.partition("/")[2], seller))


def test_the_requested_service_tier_counts(serve):
    client, _ = serve(from_openai(model="gpt-5"), extra_body={"service_tier": "flex"})
    cost = client.extract_detailed(Person, "?").usage.cost
    assert cost == price("gpt-5", context={"service_tier": "flex"}) < price("gpt-5")


def test_a_total_is_priced_as_its_calls_are_one_by_one():
    tiered = [
        m for p in providers if p.id == "openai" for m in p.models if "Tier(" in repr(vars(m))
    ]
    model, rng = tiered[-1].id, random.Random(17)
    sizes = [rng.choice([1, 271_990, 272_000, 100_000]) + rng.randrange(20) for _ in range(200)]
    usages = [Usage(size, 9, cached_tokens=rng.randrange(size)) for size in sizes]
    client = ScriptedClient([Scripted(ADA, usage=usage) for usage in usages], f"openai/{model}")
    client.extract_many(Person, ["?"] * len(usages))
    each = [
        price(
            model, input_tokens=u.input_tokens, output_tokens=9, cache_read_tokens=u.cached_tokens
        )
        for u in usages
    ]
    assert client.usage == sum(usages)
    assert client.usage.cost == sum(each)
    assert len(pickle.dumps(client.usage)) < 2000


def test_no_tier_of_any_price_lies_inside_a_size_class():
    starts = set()
    for model in (model for provider in providers for model in provider.models):
        prices = (
            [c.prices for c in model.prices] if isinstance(model.prices, list) else [model.prices]
        )
        rates = [rate for each in prices for rate in vars(each).values()]
        starts |= {t.start for rate in rates if isinstance(rate, TieredPrices) for t in rate.tiers}
    assert 200_000 in starts
    assert [start for start in starts if size_class(start) == size_class(start + 1)] == []


def test_a_cost_that_would_leave_a_call_out_is_none(serve):
    client, _ = serve(from_openai(BAD, "nobody-knows"), from_openai(), model=f"openai/{MINI}")
    usage = client.extract_detailed(Person, "?").usage
    assert (usage.cost, usage.known_cost) == (None, price())
    assert "'nobody-knows'" in usage.unpriced[0]


@pytest.mark.parametrize(
    "first",
    [Answer(GOOD, mishap="drop"), Answer(GOOD, delay=5), from_openai(BAD, prompt_tokens=0)],
    ids=["dropped", "timed out", "no usage"],
)
def test_tokens_that_were_never_told_make_the_cost_none(serve, first):
    client, _ = serve(first, from_openai(), idle_timeout=1)
    usage = client.extract_detailed(Person, "?").usage
    assert (usage.cost, usage.known_cost) == (None, price())


def test_a_stream_that_is_left_makes_the_total_cost_none(serve):
    client, _ = serve(Answer(GOOD, pace=0.01), model=f"openai/{MINI}")
    stream = client.stream(Person, "?")
    next(stream)
    stream.close()
    assert "before the provider had told" in getattr(client, "client", client).usage.unpriced[0]


def test_a_refused_request_and_a_model_of_your_own_cost_nothing(serve):
    client, _ = serve(busy(), from_openai())
    assert client.extract_detailed(Person, "?").usage.cost == price()
    client, _ = serve(from_openai(), model="vllm/m")
    assert client.extract_detailed(Person, "?").usage.cost == 0


def test_counts_without_their_calls_have_no_cost():
    stored = pickle.loads((Path(__file__).parents[1] / "pickles-1/stored.pickle").read_bytes())
    old = stored["extraction"]
    assert (old.usage.cached_tokens, old.request_id, old.served_model) == (0, None, None)
    assert (old.usage + old.usage).input_tokens == 2 * old.usage.input_tokens > 0
    assert old.usage.cost is Usage(1, 1).cost is stored["provider_error"].request_id is None
    assert Usage().cost == Decimal(0)


def test_a_client_counts_all_that_it_paid_for(serve):
    class Broken(Person):
        @pydantic.model_validator(mode="after")
        def fail(self):
            raise KeyError

    client, provider = serve(lambda request: from_openai(BAD if "bad" in request.prompt else GOOD))
    client.extract_many(Person, ["good", "bad"] * 5)
    client.extract(Person, "good", second_opinion="openai/m", think_first=True)
    with pytest.raises(KeyError):
        client.extract(Broken, "good")
    usage, calls = getattr(client, "client", client).usage, len(provider.requests)
    assert (calls, usage, usage.cost) == (25, Usage(25_000, 2500), 25 * price())


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_counts_from_zero():
    client = ScriptedClient(lambda _: Scripted(ADA, usage=Usage(3, 1)))
    client.extract(Person, "?")
    if (child := os.fork()) == 0:
        client.extract(Person, "?")
        os._exit(client.usage.input_tokens)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3


def test_prices_and_tracing_are_not_imported_unless_asked_for():
    run_script("""
        from holdform.testing import ScriptedClient
        client = ScriptedClient([ADA])
        usage = client.extract_detailed(Person, "?").usage + client.usage
        assert not {"genai_prices", "opentelemetry"} & set(sys.modules)
        sys.modules["genai_prices"] = None
        try:
            usage.cost
        except ImportError as error:
            sys.exit("holdform[cost]" not in str(error))
        sys.exit(1)
    """)


def test_results_say_where_they_came_from(serve):
    client, _ = serve(from_openai(BAD, "m-1", "req_1"), from_openai(GOOD, "m-2", "req_2"))
    result = client.extract_detailed(Person, "?", labels={"request_id": "mine"})
    origins = [(each.request_id, each.served_model) for each in (*result.attempts, result)]
    assert origins == [("req_1", "m-1"), ("req_2", "m-2"), ("req_2", "m-2")]
    assert result.model == "openai/m"


def test_a_provider_error_names_the_call_that_failed(serve):
    replies = from_openai(BAD), error(400, headers={"x-request-id": "req_9"})
    client, provider = serve(*replies, fallback="openai/other", max_attempts=1)
    with pytest.raises(holdform.ProviderError) as raised:
        client.extract(Person, "?", base_url=provider.url.replace("//", f"//me:{KEY}@"))
    failure = pickle.loads(stored := pickle.dumps(raised.value))
    assert (failure.model, failure.request_id, failure.served_model) == (
        "openai/other",
        "req_9",
        None,
    )
    assert failure.attempts[0].request_id == "req_1"
    assert KEY.encode() not in stored
    assert json.dumps(dataclasses.asdict(failure.usage))


@pytest.mark.parametrize("stream", [False, True])
def test_each_piece_of_a_paused_answer_is_priced_on_its_own(serve, stream):
    # Together they would lie in a dearer tier.
    start = piece_from_claude(GOOD[:9], "pause_turn", 150_000, streamed=stream)
    rest = piece_from_claude(GOOD[9:], "end_turn", 150_000, streamed=stream)
    replies = start, busy(), rest, start, error(400)
    options = {"mode": "prompt", "max_attempts": 1, "stream": stream}
    client, _ = serve(*replies, model=f"anthropic/{SONNET}", **options)
    one = price(SONNET, "anthropic", input_tokens=150_000, output_tokens=10)
    result = client.extract_detailed(Person, "?")
    assert (result.usage.cost, result.attempts[0].usage.cost) == (2 * one, 2 * one)
    with pytest.raises(holdform.Truncated) as refused:
        client.extract(Person, "?")
    assert (refused.value.usage.cost, refused.value.attempts[0].usage.cost) == (one, one)
    assert client.usage.cost == 3 * one


def test_what_was_used_since_has_a_cost_whatever_came_before(serve):
    replies = Answer(GOOD, mishap="drop"), from_openai()
    client, _ = serve(*replies, model=f"openai/{MINI}", max_transport_retries=0)
    client.extract_many(Person, ["a", "b"], concurrency=1)
    before = client.usage
    client.extract_many(Person, ["c", "d"])
    since = client.usage - before
    assert (client.usage.cost, since, since.cost) == (None, Usage(2000, 200), 2 * price())
    assert (since - since).cost == 0
    for whole, part in [(before, client.usage), (since, before), (Usage(1, 1), Usage(0, 2))]:
        with pytest.raises(ValueError, match="includes it"):
            whole - part
