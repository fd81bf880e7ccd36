"""Standard input after a prompt."""

import os
import pty
import subprocess

import pytest
from extracting import GOOD, arguments, extract

from tests.support.loopback import Answer, Provider, environment, in_turn


@pytest.fixture
def provider(holdform):
    holdform.save("invoice.txt", b"first\nTotal: 12\n")
    with Provider(in_turn(Answer(GOOD))) as provider:
        yield provider


def sent(provider, done):
    assert done.returncode == 0, done.stderr
    return [turn["content"] for turn in provider.requests[-1].turns]


def test_a_pipe_or_a_file_follows_the_prompt(holdform, provider):
    assert sent(provider, extract(holdform, provider, "Find it", text="a")) == ["Find it\n\na"]
    with (holdform.folder / "invoice.txt").open() as file:
        done = extract(holdform, provider, "Find it", stdin=file)
    assert sent(provider, done) == ["Find it\n\nfirst\nTotal: 12\n"]


def test_it_follows_messages_too(holdform, provider):
    holdform.save(
        "m.json", [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}]
    )
    done = extract(holdform, provider, "--messages", "m.json", text="c")
    assert sent(provider, done) == ["a", "b", "c"]


def test_a_terminal_the_null_device_and_an_empty_pipe_add_nothing(holdform, provider):
    screen, terminal = pty.openpty()
    with open(screen, "rb"), open(terminal, "rb"):
        for source in ({"stdin": terminal}, {"stdin": subprocess.DEVNULL}, {"text": "\n"}):
            assert sent(provider, extract(holdform, provider, "Find it", **source)) == ["Find it"]


def test_an_empty_file_is_pointed_out(holdform, provider):
    with (holdform.folder / "empty.txt").open("w+") as file:
        assert "empty file" in extract(holdform, provider, "Find it", stdin=file).stderr


def test_the_file_of_a_shell_loop_is_left_to_the_loop(holdform, provider):
    with (holdform.folder / "invoice.txt").open("rb", buffering=0) as file:
        done = extract(holdform, provider, file.readline().strip(), stdin=file)
        assert (sent(provider, done), file.read()) == (["first"], b"Total: 12\n")
    assert "not sent" in done.stderr


def test_what_another_option_reads_is_not_sent_again(holdform, provider):
    holdform.save("m.json", [{"role": "user", "content": "a"}])
    with (holdform.folder / "m.json").open() as file:
        done = extract(holdform, provider, "--messages", "/dev/stdin", stdin=file)
    assert sent(provider, done) == ["a"]


def test_a_slow_pipe_is_waited_for_aloud(holdform, provider, program):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [program, *arguments(provider, "Find it")]
    with subprocess.Popen(command, cwd=holdform.folder, env=environment(), **pipes) as process:
        assert os.devnull.encode() in process.stderr.readline()
        process.communicate(b"late", timeout=30)
    assert provider.requests[0].prompt == "Find it\n\nlate"


def test_bytes_that_are_no_text_are_refused(holdform, provider):
    holdform.save("scan.png", b"\x89PNG\r\n")
    with (holdform.folder / "scan.png").open() as file:
        done = extract(holdform, provider, "Find it", stdin=file)
    assert (done.returncode, "--attach" in done.stderr, provider.requests) == (2, True, [])


def test_what_is_taken_from_a_pipe_is_named(holdform, provider):
    assert "Sending 2 lines" in extract(holdform, provider, "one", text="two\nthree\n").stderr
    with (holdform.folder / "invoice.txt").open() as file:
        assert extract(holdform, provider, "Find it", stdin=file).stderr == ""
