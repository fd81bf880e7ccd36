"""A Bedrock on this machine, which checks each signature with botocore's signer.

The keys are made up and handed to botocore, so none of its credential chains runs.
"""

import contextlib
import http.server
import json
import re
import threading
from dataclasses import dataclass

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from hypothesis import strategies as st

KEY_ID, SECRET = "AKIDMADEUP0000000001", "made/up+secret/Zq81LmT0pXv4Rk7Yw2Hs9Bn3C"
REGION = "eu-west-3"

_NAME = st.text("abcXYZ019.:-_", min_size=1, max_size=20).map("m{}".format)
_ARN = "arn:aws:bedrock:eu-west-3:123456789012:application-inference-profile/{}"
MODEL_IDS = _NAME | _NAME.map(_ARN.format) | st.text("é~+ %@=,/a", max_size=6).map("m{}m".format)
PATHS = st.sampled_from(["", "/", "/gate/way", "/a%20b", "/~x", "?b=2&a=1&a=0&flag", "/p?q=%2F"])
PROMPTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=99).map(
    "?".__add__
)
SESSION_TOKENS = st.none() | st.text("AZaz09+/=", min_size=1, max_size=900).map("IQoJ7x".__add__)
HEADERS = st.dictionaries(
    st.sampled_from(
        ["X-Team", "x-amzn-bedrock-trace", "X-A", "x-a-b", "User-Agent", "traceparent"]
    ),
    st.text("aZ9 \t,;=", max_size=12).map("v{}v".format),
)


@dataclass
class Received:
    path: str
    headers: dict[str, str]
    body: bytes

    def signed_names(self) -> list[str]:
        return re.findall("SignedHeaders=([^,]*)", self.headers["authorization"])[0].split(";")

    def is_signed_with(self, key_id: str, secret: str, token: str | None = None) -> bool:
        headers = {name: self.headers[name] for name in self.signed_names()}
        request = AWSRequest("POST", f"http://{headers['host']}{self.path}", headers, self.body)
        request.context["timestamp"] = headers["x-amz-date"]
        signer = SigV4Auth(Credentials(key_id, secret, token), "bedrock", REGION)
        text = signer.string_to_sign(request, signer.canonical_request(request))
        signer._inject_signature_to_request(request, signer.signature(text, request))
        is_same = request.headers["Authorization"] == self.headers["authorization"]
        return is_same and headers.get("x-amz-security-token") == token


def converse(text):
    message = {"role": "assistant", "content": [{"text": text}]}
    return 200, {"output": {"message": message}, "stopReason": "end_turn"}, {}


@contextlib.contextmanager
def bedrock(reply):
    """`reply` makes a status, a body and headers of a Received. Gives the URL and all of those."""
    received = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            headers = {name.lower(): value for name, value in self.headers.items()}
            assert len(headers) == len(self.headers), "a header came twice"
            received.append(Received(self.path, headers, body))
            status, answer, extra = reply(received[-1])
            self.send_response(status)
            for name, value in extra.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", received
        finally:
            server.shutdown()
