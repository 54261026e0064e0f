"""Workers on other hosts, which here are network namespaces joined to this one by a link each."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from support.servers import wait_until

PORT = 8888


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True, capture_output=True)


@pytest.fixture
def hosts(project):
    """Two hosts, each with an execnet socket server, as (address, process)."""
    if not shutil.which("ip") or os.geteuid() != 0:
        pytest.skip("making network namespaces needs root and iproute2")
    names, started = [f"mg{os.getpid()}-{n}" for n in range(2)], []
    try:
        for n, name in enumerate(names):
            near, far = (f"198.18.{os.getpid() % 250}.{4 * n + end}" for end in (1, 2))  # a range set aside for tests
            try:
                ip("netns", "add", name)
            except subprocess.CalledProcessError as error:
                pytest.skip(f"network namespaces are not allowed here: {error.stderr.decode()}")
            ip("link", "add", name, "type", "veth", "peer", "name", "eth0", "netns", name)
            for prefix, device, address in (([], name, near), (["-n", name], "eth0", far)):
                ip(*prefix, "address", "add", f"{address}/30", "dev", device)
                ip(*prefix, "link", "set", device, "up")
            command = [
                "ip",
                "netns",
                "exec",
                name,
                sys.executable,
                "-m",
                "execnet.script.socketserver",
                f"{far}:{PORT}",
            ]
            started.append(
                (far, subprocess.Popen(command, env=project.env, cwd=project.folder, stdout=subprocess.DEVNULL))
            )
            wait_until(
                lambda name=name: (
                    f":{PORT}" in subprocess.check_output(["ip", "netns", "exec", name, "ss", "-ltn"], text=True)
                )
            )
        yield started
    finally:
        for _, process in started:
            process.kill()
            process.wait()
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], capture_output=True, check=False)


def test_the_report_is_the_same_when_a_remote_worker_is_killed(project, serve, hosts):
    server = serve(lambda call: "\\boxed{14}")  # on this host's loopback, where no worker can reach it
    project.sums(150, "gates: ['accuracy[odd] > 0']")
    local = project.pytest("specs", *server.options)
    server.delay, server.calls = 0.1, []
    project.write("pytest.ini", "[pytest]\ntestpaths = specs\n")
    workers = [f"--tx=socket={address}:{PORT}//chdir={project.folder}" for address, _ in hosts]
    with project.start("pytest", "--dist=load", *workers, *server.options, "--mg-concurrency", 3) as process:
        server.wait_for(50)
        hosts[1][1].send_signal(signal.SIGKILL)
        output = process.communicate(timeout=120)[0]
    assert process.returncode == 0 and "node down" in output, output
    local.paths = sorted(set(project.folder.glob("reports/sums/*.json")) - {local.path}) + local.paths
    remote, local = (type(local)(0, "", [path]) for path in local.paths)
    assert len(server.calls) == 150
    assert [{**one, "latency": 0, "asked_at": 0} for one in remote.records] == [
        {**one, "latency": 0, "asked_at": 0} for one in local.records
    ]
    assert (remote.report["gates"], remote.counts) == (local.report["gates"], local.counts)
