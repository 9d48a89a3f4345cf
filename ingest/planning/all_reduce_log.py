"""Reads what NCCL and nccl-tests say beside the table of results: the network that was used, and what went wrong."""

import re

from fabrickb.kb.planning.all_reduce_run import AllReduceLog, Bypass

# "NCCL INFO Using network AWS Libfabric", "[send] via NET/IB/0"
_NETWORK = re.compile(r"(?:\bUsing network |\bvia NET/)(\w[\w ]{0,40})")
_VERBS = re.compile(r"IB|NCCL RDMA")  # "IB", "IBext_v8", "NCCL RDMA Plugin v8"
_NOT_VERBS = re.compile(r"Libfabric|OFI|TCP|FasTrak", re.IGNORECASE)  # "AWS Libfabric", "GPUDirectTCPX"
_PROVIDER = re.compile(r"NET/OFI Selected provider is (?!verbs)", re.IGNORECASE)  # "NET/OFI Selected Provider is efa"
_CHANNEL = re.compile(r"\bvia NET/\w[\w ]{0,40}/(\d+)")  # "[send] via NET/IB/3/GDRDMA"
_NO_DEVICE = re.compile(r"NET/IB ?: No device found")  # "NET/IB : No device found."
_LINK_LAYER = re.compile(r"\[(\d+)\][\w.:-]{1,80}/(IB|RoCE)\b")  # "NET/IB : Using [0]mlx5_0:1/RoCE"
_NVLINK = re.compile(r"\blocalRank \d+ MNNVL 1\b|\bvia P2P/MNNVL")  # "localRanks 32 localRank 0 MNNVL 1"
_NODES = re.compile(r"\bnRanks \d+ nNodes ([1-9]\d{0,6})\b")  # "rank 0 nRanks 32 nNodes 4"
# "Test NCCL failure common.cu:1005 'internal error'", "Test timeout (30s) common.cu:523"
_FAILURE = re.compile(r"\bTest (?:(?:NCCL |CUDA )?failure|timeout \().{0,150}")
# "rank 9 with PID 0 on node gpu-01 exited on signal 11", "srun: error: gpu-01: task 9: Killed"
_DEATH = re.compile(
    r"\b(?:exited on signal|[Ee]xited with (?:exit code|code|status) [1-9]|non-zero (?:exit code|status)"
    r"|Segmentation fault|core dumped|Caught signal|Process received signal|BAD TERMINATION|MPI_ABORT was invoked"
    r"|srun: error: \S+ tasks? [\d,-]+:|(?:STEP|JOB) \S+ ON \S+ CANCELLED|oom[-_]kill)"
)
# "NCCL WARN NET/IB: Got completion from peer", "mlx5: gpu-01: got completion with error"
_WARNING = re.compile(r"\b(?:NCCL WARN|[Gg]ot completion with error|Completion with error|UCX ERROR)\b.{0,150}")
_UNDER_MINIMUM = re.compile(r"Avg bus bandwidth ?: ?\S+ FAILED")  # "Avg bus bandwidth : 134.99 FAILED"


def read_log(lines: list[str]) -> AllReduceLog:
    text = "\n".join(lines)
    failure, warning = _FAILURE.search(text), _WARNING.search(text)
    death = next((line[:200] for line in lines if _DEATH.search(line)), None)
    return AllReduceLog(
        bypass=_bypass(text),
        nodes=min(map(int, _NODES.findall(text)), default=None),
        failure=failure[0] if failure else death,
        warning=warning[0] if warning else None,
        under_own_minimum=_UNDER_MINIMUM.search(text) is not None,
    )


def _bypass(text: str) -> Bypass | None:
    """A plugin may find the adapters that NCCL's own transport did not, so the network that is named counts first."""
    networks = set(_NETWORK.findall(text))
    if _NVLINK.search(text):
        return "nvlink"
    if any(name.startswith("Socket") for name in networks) or (not networks and _NO_DEVICE.search(text)):
        return "sockets"
    if _PROVIDER.search(text) or any(map(_NOT_VERBS.search, networks)):
        return "other-network"
    if ports := _LINK_LAYER.findall(text):
        return _bypass_among(ports, set(_CHANNEL.findall(text)))
    return None if all(map(_VERBS.match, networks)) else "other-network"


def _bypass_among(ports: list[tuple[str, str]], used: set[str]) -> Bypass | None:
    """Where ports of both kinds are listed, only the channels' device numbers show which carried the traffic."""
    infiniband = {device for device, layer in ports if layer == "IB"}
    roce = {device for device, layer in ports if layer == "RoCE"}
    if not infiniband or (used and used <= roce - infiniband):
        return None
    return "infiniband" if not roce or (used and used <= infiniband - roce) else "mixed"
