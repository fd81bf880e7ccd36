"""`extract --batch-api` with servers that say less than the providers do, as gateways may."""

import json

import pytest

from tests.apps.cli.batching import Batch, echo, every_maker, on_call
from tests.support.batch_api import BatchApi, error
from tests.support.loopback import HangUp, Raw

SIZES_AND_MARKS = {"request_counts", "batchStats", "input_file_id", "displayName"}


def leaving_out(names, intercept=lambda _, serve: serve()):
    def sparse(call, serve):
        sent = intercept(call, serve)
        if call.kind not in ("list", "status"):
            return sent
        text = sent.body if isinstance(sent.body, bytes) else json.dumps(sent.body)
        body = json.loads(text, object_hook=lambda o: {k: o[k] for k in o if k not in names})
        return Raw(sent.status, body)

    return sparse


def without_list(status, intercept):
    return lambda call, serve: (
        error(status, "No route.") if call.kind == "list" else intercept(call, serve)
    )


@every_maker
@pytest.mark.parametrize("in_file", [False, True])
def test_a_job_in_doubt_is_known_by_its_results_if_nothing_else_tells(holdform, model, in_file):
    def make(serve):
        serve()
        turns = {"messages": [{"role": "user", "content": "other"}]}
        other = [("holdform-0123456789abcdef-0", "/v1/chat/completions", turns)]
        api.add_job(model.partition("/")[0], {}, other)
        del api.paid["other"]
        return HangUp()

    with BatchApi(echo, polls_to_end=3) as api:
        api.gemini_results_in_file = in_file
        api.intercept = leaving_out(SIZES_AND_MARKS, on_call("create", make))
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run())
    assert api.count("create") == 1


@every_maker
@pytest.mark.parametrize(("fault", "of_list"), [(500, 404), (503, 405), (529, 501)])
def test_without_a_list_a_job_that_was_turned_down_is_sent_again(holdform, model, fault, of_list):
    with BatchApi(echo) as api:
        api.intercept = without_list(of_list, on_call("create", lambda _: error(fault, "Later.")))
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run())
    assert api.count("create") == 2


@pytest.mark.parametrize("reply", [HangUp(), error(502, "Bad gateway."), error(504, "Timed out.")])
def test_without_a_list_a_job_whose_reply_was_lost_is_not_sent_again(holdform, reply):
    with BatchApi(echo) as api:
        api.intercept = without_list(501, on_call("create", lambda serve: serve() and reply))
        batch = Batch(holdform, api)
        done = batch.run()
        assert (done.returncode, api.count("create"), api.count("list")) == (3, 1, 1)
        assert "serves no list of jobs" in done.stderr
        api.intercept = lambda _, serve: serve()
        batch.assert_done(batch.run())


def test_an_operation_that_is_done_has_ended_whatever_its_state(holdform):
    with BatchApi(echo) as api:
        api.intercept = leaving_out({"state"})
        batch = Batch(holdform, api, "gemini/m")
        batch.assert_done(batch.run())


@pytest.mark.parametrize("model", ["openai/m", "gemini/m"])
def test_a_job_that_fails_for_no_reason_is_said_to_have_failed(holdform, model):
    with BatchApi(echo) as api:
        api.on_job = lambda job: setattr(job, "ends_as", "failed")
        batch = Batch(holdform, api, model)
        done = batch.run("--max-transport-retries", "1")
    assert (done.returncode, len(api.jobs)) == (3, 2)
    assert "the job failed, and the provider gives no reason" in done.stderr
