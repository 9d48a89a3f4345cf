"""Reads what NCCL and nccl-tests say beside the table of results: the network that was used, and what went wrong."""

import re

from fabrickb.kb.planning.all_reduce_run import AllReduceLog, Bypass

# "NCCL INFO Using network Socket", "[send] via NET/IB/0"
_NETWORK = re.compile(r"(?:\bUsing network |\bvia NET/)(\w+)")
_NO_DEVICE = re.compile(r"NET/IB ?: No device found")  # "NET/IB : No device found."
_LINK_LAYER = re.compile(r"\[\d+\][\w.:-]{1,80}/(IB|RoCE)\b")  # "NET/IB : Using [0]mlx5_0:1/RoCE"
_NVLINK = re.compile(r"\blocalRank \d+ MNNVL 1\b|\bvia P2P/MNNVL")  # "localRanks 32 localRank 0 MNNVL 1"
_NODES = re.compile(r"\bnRanks \d+ nNodes ([1-9]\d{0,6})\b")  # "rank 0 nRanks 32 nNodes 4"
# "Test NCCL failure common.cu:1005 'internal error'", "Test timeout (30s) common.cu:523"
_FAILURE = re.compile(r"\bTest (?:(?:NCCL |CUDA )?failure|timeout \().{0,150}")
_WARNING = re.compile(r"\bNCCL WARN\b.{0,150}")  # "NCCL WARN NET/IB: Got completion from peer"
_UNDER_MINIMUM = re.compile(r"Avg bus bandwidth ?: ?\S+ FAILED")  # "Avg bus bandwidth : 134.99 FAILED"


def read_log(lines: list[str]) -> AllReduceLog:
    text = "\n".join(lines)
    failure, warning = _FAILURE.search(text), _WARNING.search(text)
    return AllReduceLog(
        bypass=_bypass(text),
        nodes=min(map(int, _NODES.findall(text)), default=None),
        failure=failure[0] if failure else None,
        warning=warning[0] if warning else None,
        under_own_minimum=_UNDER_MINIMUM.search(text) is not None,
    )


def _bypass(text: str) -> Bypass | None:
    """A plugin may find the adapters that NCCL's own transport did not, so the network that is named counts first."""
    networks = set(_NETWORK.findall(text))
    if _NVLINK.search(text):
        return "nvlink"
    if "Socket" in networks or (not networks and _NO_DEVICE.search(text)):
        return "sockets"
    if set(_LINK_LAYER.findall(text)) == {"IB"}:
        return "infiniband"
    return None
