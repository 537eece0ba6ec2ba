"""A real nginx on loopback, which serves Askwhy over HTTPS under a path, as docs/deployment.md sets it up."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.running import ROOT, until

NO_NGINX = "nginx or openssl is not installed"
SETTINGS = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    {folders}
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        {location}
    }}
}}
"""


def nginx_program():
    return shutil.which("openssl") and (shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"))


@contextmanager
def running_nginx(folder, port, askwhy_port):
    """Yields the file of its self-signed certificate."""
    certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=127.0.0.1"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(["openssl", *certify.split(), *files.split()], cwd=folder, check=True, capture_output=True)
    documented = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(encoding="utf-8"), re.S)[1]
    location = documented.replace("127.0.0.1:8000", f"127.0.0.1:{askwhy_port}")
    folders = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(SETTINGS.format(port=port, location=location, folders=folders))

    def listens():
        assert nginx.poll() is None, "nginx has stopped"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([nginx_program(), "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            until(listens)
            yield folder / "certificate.pem"
        finally:
            nginx.terminate()
