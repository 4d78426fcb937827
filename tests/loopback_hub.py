"""A stand-in for the Hugging Face Hub, and for GitHub's downloads, on a loopback port.

The ``hub`` fixture points this process's libraries at it. ``hub.env`` does the same for a child
process. It keeps each repository's files in memory, checks the token, hides private repositories,
and fails on request.
"""

import base64
import hashlib
import json
import os
import re
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

USER = "user"
TOKEN = "hf_loopback"
READ_TOKEN = "hf_loopback_read"
LARGE_FILES = (".parquet", ".safetensors", ".bin", ".pt", ".pth")

REPO = r"(?P<name>[^/]+/[^/]+?)"
API = rf"/api/(?P<kind>model|dataset)s/{REPO}"
SITE = rf"/(?:(?P<kind>dataset)s/)?{REPO}"


@dataclass
class Repo:
    private: bool = False
    files: dict = field(default_factory=dict)
    # Each commit's message, and the files that the repository held after it.
    commits: list = field(default_factory=list)

    @property
    def sha(self):
        return hashlib.sha1(repr((id(self), len(self.commits))).encode()).hexdigest()


class RefusalError(Exception):
    def __init__(self, status, code=""):
        self.status, self.code = status, code


class LoopbackHub(ThreadingHTTPServer):
    """The server and its state.

    Attributes:
        repos: ``Repo`` by ``(kind, name)``. ``model(name)`` and ``dataset(name)`` look one up.
        downloads: Bytes to serve by path, as GitHub would.
        failures: The status to answer, by a regular expression for ``"METHOD /path"``.
        requests: Every ``"METHOD /path"`` so far.
    """

    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.blobs, self.downloads, self.failures, self.requests = {}, {}, {}, {}, []
        self.truncate_downloads = False
        self.settings = {
            "HF_ENDPOINT": self.url,
            "HF_TOKEN": TOKEN,
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_DATASETS_CACHE": str(home / "datasets"),
            "HF_SRL_CACHE": str(home / "hf_srl"),
            "HF_SRL_GITHUB": self.url,
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "NO_PROXY": "127.0.0.1",
        }

    @property
    def env(self):
        return os.environ | self.settings

    def model(self, name):
        return self.repos["model", name]

    def dataset(self, name):
        return self.repos["dataset", name]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def answer(self):
        url = urlsplit(self.path)
        self.query = parse_qs(url.query)
        self.body = self.read_body()
        request = f"{self.command} {unquote(url.path)}"
        self.server.requests.append(request)
        try:
            for pattern, status in self.server.failures.items():
                if re.search(pattern, request):
                    raise RefusalError(status)
            if (content := self.server.downloads.get(url.path)) is not None:
                return self.download(content)
            for pattern, route in ROUTES:
                if match := re.fullmatch(pattern, request):
                    return route(self, **match.groupdict())
            raise RefusalError(404)
        except RefusalError as refusal:
            headers = {"X-Error-Code": refusal.code, "X-Repo-Commit": self.missing_from}
            return self.reply({"error": refusal.code or "Refused"}, refusal.status, headers)

    do_GET = do_HEAD = do_POST = do_PUT = answer
    missing_from = ""

    def read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        return body

    def reply(self, content, status=200, headers=None, length=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for key, value in ({"Content-Length": str(length or len(body))} | (headers or {})).items():
            if value:
                self.send_header(key, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def download(self, content):
        sent = content[: len(content) // 2] if self.server.truncate_downloads else content
        self.reply(sent, length=len(content))

    @property
    def token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def repo(self, kind, name, write=False):
        repo = self.server.repos.get((kind or "model", name))
        if repo is None or (repo.private and self.token not in (TOKEN, READ_TOKEN)):
            raise RefusalError(404, "RepoNotFound")
        if write and self.token != TOKEN:
            raise RefusalError(401)
        return repo

    def whoami(self):
        if self.token not in (TOKEN, READ_TOKEN):
            raise RefusalError(401)
        role = "write" if self.token == TOKEN else "read"
        self.reply({"name": USER, "orgs": [], "auth": {"accessToken": {"role": role}}})

    def create(self):
        asked = json.loads(self.body)
        kind, owner = asked.get("type") or "model", asked.get("organization") or USER
        if self.token != TOKEN or owner != USER:
            raise RefusalError(403)
        name = f"{owner}/{asked['name']}"
        exists = (kind, name) in self.server.repos
        private = bool(asked.get("private")) or asked.get("visibility") == "private"
        self.server.repos.setdefault((kind, name), Repo(private))
        prefix = "datasets/" if kind == "dataset" else ""
        self.reply({"url": f"{self.server.url}/{prefix}{name}"}, 409 if exists else 200)

    def info(self, kind, name):
        repo = self.repo(kind, name)
        siblings = [{"rfilename": path} for path in repo.files]
        self.reply({"id": name, "sha": repo.sha, "private": repo.private, "siblings": siblings})

    def entries(self, kind, name):
        files = self.repo(kind, name).files
        entries = {
            path: {"type": "file", "path": path, "size": len(data), "oid": sha256(data)[:40]}
            for path, data in files.items()
        }
        for path in files:
            while path := path.rpartition("/")[0]:
                entries[path] = {"type": "directory", "path": path, "oid": "0" * 40}
        return entries

    def tree(self, kind, name, folder):
        entries = self.entries(kind, name)
        if folder and folder not in entries:
            raise RefusalError(404, "EntryNotFound")
        prefix = f"{folder}/" if folder else ""
        recursive = self.query.get("recursive", [""])[0].lower() in ("true", "1")
        self.reply(
            [
                entry
                for path, entry in entries.items()
                if path.startswith(prefix) and (recursive or "/" not in path.removeprefix(prefix))
            ]
        )

    def paths_info(self, kind, name):
        entries = self.entries(kind, name)
        paths = parse_qs(self.body.decode())["paths"]
        self.reply([entries[path] for path in paths if path in entries])

    def preupload(self, kind, name):
        self.repo(kind, name, write=True)
        files = [
            {
                "path": file["path"],
                "uploadMode": "lfs" if file["path"].endswith(LARGE_FILES) else "regular",
                "shouldIgnore": False,
            }
            for file in json.loads(self.body)["files"]
        ]
        self.reply({"files": files})

    def batch(self, kind, name):
        self.repo(kind, name, write=True)
        objects = [
            item | {"actions": {"upload": {"href": f"{self.server.url}/blobs/{item['oid']}"}}}
            for item in json.loads(self.body)["objects"]
        ]
        self.reply({"transfer": "basic", "objects": objects})

    def put_blob(self, oid):
        if sha256(self.body) != oid:
            raise RefusalError(400)
        self.server.blobs[oid] = self.body
        self.reply({})

    def commit(self, kind, name):
        repo = self.repo(kind, name, write=True)
        header, *changes = map(json.loads, self.body.splitlines())
        if header["value"].get("parentCommit", repo.sha) != repo.sha:
            raise RefusalError(412)
        files = dict(repo.files)
        for change in changes:
            value = change["value"]
            if change["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif change["key"] == "lfsFile":
                files[value["path"]] = self.server.blobs[value["oid"]]
            elif files.pop(value["path"], None) is None:
                raise RefusalError(404, "EntryNotFound")
        repo.files = files
        repo.commits.append((header["value"]["summary"], files))
        prefix = "datasets/" if kind == "dataset" else ""
        url = f"{self.server.url}/{prefix}{name}/commit/{repo.sha}"
        self.reply({"commitOid": repo.sha, "commitUrl": url})

    def resolve(self, kind, name, path):
        repo = self.repo(kind, name)
        if path not in repo.files:
            self.missing_from = repo.sha
            raise RefusalError(404, "EntryNotFound")
        data = repo.files[path]
        headers = {"ETag": f'"{sha256(data)}"', "X-Repo-Commit": repo.sha}
        if not (wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))):
            return self.reply(data, headers=headers)
        first, last = int(wanted[1]), min(int(wanted[2] or len(data)), len(data) - 1)
        headers["Content-Range"] = f"bytes {first}-{last}/{len(data)}"
        return self.reply(data[first : last + 1], 206, headers)


ROUTES = [
    (r"GET /api/whoami-v2", Handler.whoami),
    (r"POST /api/repos/create", Handler.create),
    (r"POST /api/validate-yaml", lambda handler: handler.reply({})),
    (rf"GET {API}(?:/revision/[^/]+)?", Handler.info),
    (rf"GET {API}/tree/[^/]+/?(?P<folder>.*)", Handler.tree),
    (rf"POST {API}/paths-info/[^/]+", Handler.paths_info),
    (rf"POST {API}/preupload/[^/]+", Handler.preupload),
    (rf"POST {API}/commit/[^/]+", Handler.commit),
    (rf"POST {SITE}\.git/info/lfs/objects/batch", Handler.batch),
    (r"PUT /blobs/(?P<oid>\w+)", Handler.put_blob),
    (rf"(?:GET|HEAD) {SITE}/resolve/[^/]+/(?P<path>.+)", Handler.resolve),
]


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.fixture
def hub(tmp_path_factory, monkeypatch):
    """A fresh Hub and empty caches. While it is in use, no other host can be looked up."""
    import datasets
    from huggingface_hub import HfFileSystem, constants, hf_api

    home = tmp_path_factory.mktemp("hf_home")
    server = LoopbackHub(home)
    for key, value in server.settings.items():
        monkeypatch.setenv(key, value)
    # The libraries read their variables once, when they are imported.
    file_url = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    for module, settings in {
        constants: {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": file_url,
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN_PATH": str(home / "token"),
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_OFFLINE": False,
        },
        hf_api.api: {"endpoint": server.url},
        datasets.config: {
            "HF_ENDPOINT": server.url,
            "HF_DATASETS_CACHE": home / "datasets",
            "DOWNLOADED_DATASETS_PATH": home / "datasets" / "downloads",
            "HF_HUB_OFFLINE": False,
            "USE_PARQUET_EXPORT": False,
        },
    }.items():
        for key, value in settings.items():
            monkeypatch.setattr(module, key, value)
    HfFileSystem.clear_instance_cache()

    look_up = socket.getaddrinfo

    def loopback_only(host, *args, **kwargs):
        assert host in ("127.0.0.1", "localhost"), f"the test tried to reach {host}"
        return look_up(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
