"""Names in the wrong field, and faults that are laid at the wrong door."""

import json
import shlex

import pytest

LINK = {"far_module": "MMA4Z00-NS400", "far_host": "ConnectX-7"}


@pytest.mark.parametrize(
    ("module", "host"),
    [
        ("MMA4Z00-NS", "QM9700"),
        ("MMA4Z00-NS-T", "MQM9700-NS2F"),
        ("MMA4Z00-NS400", "ConnectX-7"),
        ("MMA4Z00-NS400", "ConnectX-7 400G OSFP"),
        ("400GBASE-DR4", "NVIDIA SN5600 switch"),
        ("100G QSFP28 SR4", "Arista 7060CX-32S"),
        ("MMA4Z00-NS", "QM970"),
        ("MMA4Z00-NS40", "QM9700"),
    ],
)
def test_a_swapped_module_and_host_are_unknown_and_are_offered_the_right_way_round(module, host, check):
    result = check(host, module, protocol="ethernet")
    assert (result.verdict, "swapped" in result.summary, "not in the catalog" in result.summary) == ("unknown", True, False)  # fmt: skip
    turned = result.right_way_round
    assert (turned.module, turned.host, turned.protocol) == (module, host, "ethernet")
    assert check(module, host).right_way_round is None


@pytest.mark.parametrize(
    ("module", "host", "said"),
    [
        ("QM9700", None, "'QM9700' is a host"),
        ("ConnectX-7", "QM9700", "'ConnectX-7' is a host"),
        ("MMA4Z00-NS", "MMA4Z00-NS400", "'MMA4Z00-NS400' is a part"),
        ("garden hose", "Contoso 9000", "not in the catalog"),
    ],
)
def test_one_name_in_the_wrong_field_is_no_swap(module, host, said, check):
    result = check(module, host)
    assert (result.verdict, said in result.summary, result.right_way_round) == ("unknown", True, None)


def test_the_route_gives_a_request_with_both_ends_turned(client):
    asked = {"module": "QM9700", "host": "MMA4Z00-NS", "far_module": "MCX75310AAS-NEAT", "far_host": "MMA4Z00-NS400"}
    turned = client.post("/v1/check", json=asked | {"fiber": "MFP7E10-N030"}).json()["right_way_round"]
    assert client.post("/v1/check", json=turned).json()["verdict"] == "compatible"


def test_the_command_prints_the_command_to_run(run):
    first = run("check", "NVIDIA QM9700", "MMA4Z00-NS", "--length", "30", "--far-module", "MMA4Z00-NS400")
    (line,) = [line for line in first.stdout.splitlines() if "fabrickb check" in line]
    second = json.loads(run(*shlex.split(line[line.index("check") :]), "--json").stdout)
    assert first.returncode == 3
    assert [second["judged"][role] for role in ("module", "host", "far_module")] == ["MMA4Z00-NS", "QM9700", "MMA4Z00-NS400"]  # fmt: skip


@pytest.mark.parametrize(
    ("module", "change", "blamed"),
    [
        ("MMA4Z00-NS", {"fiber": "MFP7E30-N030"}, False),
        ("MMA4Z00-NS", {"fiber": "OM3 MPO-12/APC", "length_m": 80}, False),
        ("MMA4Z00-NS-T", {}, False),
        ("MMA4Z00-NS", {"far_module": "MMA4Z00-NS"}, True),
        ("MMA4Z00-NS", {"far_module": "MMA4Z00-NS", "fiber": "MFP7E30-N030"}, True),
    ],
)
def test_a_family_is_blamed_only_for_a_fault_in_its_own_ports(module, change, blamed, check):
    result = check(module, "QM9700", **LINK | change)
    assert (result.verdict, any("ConnectX-7 models" in note for note in result.notes)) == ("incompatible", blamed)
