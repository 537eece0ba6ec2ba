"""What installing needs of a machine. Resolving the locks asks the package index, and downloads no package."""

import ssl
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from uv import find_uv_bin

from bot.rasa_host.child import RUNTIME
from bot.rasa_host.setup import ENCODER_REVISION, PYTHON
from tests.running import environment

PLATFORMS = ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-apple-darwin"]
PURE_PYTHON_WITHOUT_WHEELS = "docopt,mattermostwrapper,randomname"
CONTENT = b'{"a": "tokenizer"}'

# The hub's client trusts the system's authorities, to which a test cannot add. So that client alone is given one.
DOWNLOAD = """
import runpy, ssl, sys
import httpx2, huggingface_hub
trusted = ssl.create_default_context(cafile=sys.argv.pop(1))
huggingface_hub.set_client_factory(lambda: httpx2.Client(verify=trusted, trust_env=False))
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


@pytest.mark.parametrize("platform", PLATFORMS)
def test_rasa_installs_with_one_tensorflow_and_without_a_compiler(tmp_path, platform):
    wheels = ["--only-binary", ":all:", "--no-binary", PURE_PYTHON_WITHOUT_WHEELS]
    target = ["--target", tmp_path, "--python-version", PYTHON, "--python-platform", platform]
    command = [find_uv_bin(), "pip", "install", "--dry-run", "--no-deps", "-r", RUNTIME / "requirements.lock"]
    done = subprocess.run([*command, *wheels, *target], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert sum(f" + tensorflow-{build}==" in done.stderr for build in ("cpu", "cpu-aws", "macos")) == 1


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200 if "/a/model/" in self.path else 404)
        self.send_header("ETag", "1" * 40)
        self.send_header("X-Repo-Commit", ENCODER_REVISION)
        self.send_header("Content-Length", len(CONTENT))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONTENT)


def test_the_language_model_is_downloaded_behind_a_companys_own_certificate_authority(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=company -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.socket = tls.wrap_socket(hub.socket, server_side=True)
        Thread(target=hub.serve_forever).start()
        own = {"HF_ENDPOINT": f"https://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "hub")}
        arguments = [RUNTIME / "download.py", "a/model", ENCODER_REVISION, tmp_path / "model", "tokenizer.json"]
        command = [sys.executable, "-c", DOWNLOAD, certificate, *arguments]
        done = subprocess.run(command, env=environment(tmp_path) | own, capture_output=True, text=True)
        hub.shutdown()
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "model" / "tokenizer.json").read_bytes() == CONTENT
