"""A MinIO on the loopback address with the bucket `lake`, behind a proxy that adds 20 ms to each request."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
DELAY_MS = 20
KEY, SECRET = "dummy-key", "dummy-secret-of-the-benchmark"


def options(port: int) -> dict[str, str]:
    return {
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ALLOW_HTTP": "true",
    }


def environment(settings: dict[str, str]) -> dict[str, str]:
    """This process's, without the credentials of whoever runs it."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    return own | settings | {"AWS_EC2_METADATA_DISABLED": "true"}


class Lake:
    """`environment` leads a child process through the proxy, and `direct` around it.

    `options` and `direct_options` are the same for a library's `storage_options`.
    """

    def __enter__(self) -> "Lake":
        subprocess.run([HERE.parent / "tools" / "install-stores", "minio"], check=True)
        program, source = BUILD / "delay", HERE / "delay.rs"
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            subprocess.run(["rustc", "--edition=2024", "-O", "-o", program, source], check=True)

        signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
        # In memory where there is room, so that the disk is not what is measured.
        has_room = Path("/dev/shm").is_dir() and shutil.disk_usage("/dev/shm").free > 4 << 30
        self.scratch = tempfile.TemporaryDirectory(prefix="flow-native-lake-", dir="/dev/shm" if has_room else None)
        self.processes: list[subprocess.Popen] = []
        try:
            self.start(Path(self.scratch.name), program)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes:
            process.kill()
            process.wait()
        self.scratch.cleanup()

    def start(self, directory: Path, proxy: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (directory / "data" / "lake").mkdir(parents=True)
        minio = [BUILD / "minio" / "bin" / "minio", "server", directory / "data", "--address", f"127.0.0.1:{port}"]
        quiet = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
        settings = {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET, "HOME": str(directory), "PATH": os.defpath}
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.processes.append(subprocess.Popen([*minio, "--quiet"], env=settings | quiet, **silent))

        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        self.proxy = subprocess.Popen([proxy, str(port), str(DELAY_MS)], **pipes)
        self.processes.append(self.proxy)
        self.options, self.direct_options = options(int(self.proxy.stdout.readline())), options(port)
        self.environment, self.direct = environment(self.options), environment(self.direct_options)

        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            try:
                opener.open(f"http://127.0.0.1:{port}/minio/health/cluster").close()
                return
            except OSError:
                time.sleep(0.1)
        raise RuntimeError("MinIO did not start.")

    def traffic(self) -> tuple[int, int]:
        """The requests through the proxy since the last call, and the bytes of their answers."""
        self.proxy.stdin.write("\n")
        requests, size = self.proxy.stdout.readline().split()
        return int(requests), int(size)

    def requests(self) -> int:
        return self.traffic()[0]

    def proxy_seconds(self) -> float:
        """The processor time that the proxy has taken so far. Needs Linux."""
        fields = Path(f"/proc/{self.proxy.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
