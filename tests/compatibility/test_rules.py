"""A case for every outcome of every rule, with the verdict that it must lead to."""

from pathlib import Path

import pytest

from fabrickb.ingest.devices.reader import read_output
from fabrickb.kb.compatibility.engine.cases import resolve
from fabrickb.kb.compatibility.results import CheckRequest
from fabrickb.kb.snapshot import Snapshot

YES, IF, OPEN, NO = "compatible", "conditional", "unknown", "incompatible"
IB, ETH = "infiniband", "ethernet"
CX7, CX7_200, CX7_QSFP = "MCX75310AAS-NEAT", "MCX75310AAS-HEAT", "MCX715105AS-WEAT"


def port(module, host=None, protocol=None, **more):
    return CheckRequest(module, host, protocol, **more)


def ndr(fiber, length=None, near="MMA4Z00-NS", far="MMA4Z00-NS400", far_host=CX7, **more):
    return CheckRequest(near, "QM9700", far_module=far, far_host=far_host, fiber=fiber, length_m=length, **more)


def optics(near, far, fiber="SMF", length=50):
    return CheckRequest(near, protocol=ETH, far_module=far, fiber=fiber, length_m=length)


def cable(part, host, far_host, length=None, **more):
    return CheckRequest(part, host, far_host=far_host, length_m=length, **more)


def dr4_to_cx7(firmware):
    ends = {"far_module": "MMS4X00-NS400", "far_host": CX7, "far_firmware": firmware}
    return CheckRequest("MMS1V00-WM", "SN4700", fiber="MFP7E30-N010", **ends)


def dr4_to_100g(fiber, **more):
    ends = {"far_module": "MMS1V70-CM", "far_host": "SN3700C"}
    return CheckRequest("MMS1V00-WM", "SN4700", fiber=fiber, length_m=5, **ends, **more)


# The request, its verdict, and outcomes that it must have.
CASES = [
    (port("MMA4Z00-NS", "QM9700"), YES, "cage/fits heat-sink/matches protocol/matches rate/shared layout/native power/within listing/listed firmware/not-given scope/optical-path"),
    (port("MMA4Z00-NS", "SN5600", firmware="5.9"), YES, "layout/splits power/within-if firmware/none-recorded"),
    (port("MMA4Z00-NS400", CX7), YES, "port-mode/set port-mode/both-work power/listed"),
    (port("MMA1Z00-NS400", CX7_QSFP, IB), YES, "evidence/listed"),
    (port("MMA4Z00-NS400-T", CX7), IF, "port-mode/one-works"),
    (port("MCP7Y10-N002", "B3140L", IB), YES, "power/passive scope/far-end name/withdrawn"),
    (port("MMA1T00-VS", CX7_QSFP, ETH), IF, "power/port-unknown coding/own"),
    (port("MMA4Z00-NS", None, IB), IF, "host/no-host"),
    (port("MMA4Z00-NS", "QM9700", port="33"), OPEN, "host/no-such-port"),
    (port("MMA4Z00-NS", "QM9700", port="uplink"), YES, "host/unnumbered"),
    (port("MMA1Z00-NS400", "ConnectX-7", IB), IF, "host/some-members"),
    (port("MMA4Z00-NS400", "BF3", IB), NO, "host/no-member cage/no-fit"),
    (port("MMA4Z00-NS", "QM9700", far_host=CX7), IF, "host/no-far-module"),
    (port("MMA4Z00-NS", "QM9700", far_host="SN5600", protocol=IB), NO, "protocol/host-lacks"),
    (port("MMA4Z00-NS", "Contoso 9000"), OPEN, "name/unknown-host"),
    (port("MMA4Z00-NS", "QM9705"), OPEN, "name/near-miss"),
    (port("MMA4Z00-NS", "MMA4Z00-NS400"), OPEN, "name/part-as-host"),
    (ndr("QM9700", 3), OPEN, "name/host-as-part"),
    (ndr("MFP7E10-N030", 3, far=CX7, far_host="MMA4Z00-NS400"), OPEN, "name/swapped"),
    (ndr("garden hose", 3), OPEN, "name/unknown-part"),
    (port("MCP4Y10-N003", "QM9700"), OPEN, "name/unknown-length"),
    (port("MCP7Y00-N009", "QM9700"), NO, "name/unknown-length cable-length/beyond-medium"),
    (port("QDD-2Q200-AOC7M", "SN4700"), IF, "name/read-from-number"),
    (port("QDD-2Q200-AOC900M", "SN4700"), OPEN, "name/unlikely-length"),
    (port("T-CABLE-010", "T-WHOLE"), IF, "name/unrecorded-length"),
    (port("T-TWICE", "SN3700"), IF, "name/several-makers coding/policy power/part-unknown"),
    (port("MMA4Z00-NS flat top", "QM9700"), IF, "name/contradiction"),
    (port("MMA4Z00-NS, MMS4X00-NS", "QM9700"), OPEN, "name/several-parts"),
    (port("MMA4Z00-NS", "QM9700 / SN5600"), OPEN, "name/several-hosts"),
    (port("MMA4Z00-NS for SN4700", "QM9700"), OPEN, "name/several-parts"),
    (port("QSFP56 HDR InfiniBand DAC 1.500 m", "QM8700"), "unknown", "name/ambiguous-figure"),
    (port("MMA4Z00-NS for QM9700", "QM9700"), YES, "name/unread"),
    (port("800GbE OSFP RHS DR8", "C8180", ETH, rate_gbps=800), NO, "rate/too-fast"),
    (port("MMA4Z00-NS with a purple latch", "QM9700"), YES, "name/unread"),
    (port("MMA4Z00-NS", "920-9N42F-00FI-7C0"), YES, "name/host-number"),
    (port("QDD-400G-DR4-S", "WQ-77123 32 x 400G QSFP-DD switch"), IF, "host/described name/unknown-model protocol/host-unstated-ethernet"),
    (port("MFS1S00-H010V", "dual-port 200G QSFP56 NIC", "infiniband"), OPEN, "protocol/host-unstated-infiniband"),
    (port("Contoso MMA4Z00-NS", "QM9700"), IF, "copy/unknown-seller"),
    (port("NADDOD MMS4X00-NS, InfiniBand NDR", "QM9700"), IF, "copy/states-infiniband"),
    (port("MMS4X00-NS compatible, NDR, flat top", "DGX H100", IB), IF, "copy/departs"),
    (ndr("FS MFP7E10-N010"), IF, "copy/fiber"),
    (port("800GbE OSFP 2xFR4 transceiver", "SN5600"), IF, "heat-sink/presumed"),
    (port("400GbE QSFP112 passive DAC 1m", "SN3700"), IF, "rate/copper-slower"),
    (port("100GbE QSFP28 LR4", "N9K-C9332D-GX2B"), IF, "rate/older-plug"),
    (port("800G-O112-2EDR4", "Z9864F-ON"), YES, "listing/settles"),
    (port("MMA4Z00-NS400", "ConnectX-7 OSFP", IB), IF, "host/speeds-differ"),
    (optics("800GBASE-DR8", "800GBASE-DR8", "MFP7E30-N050"), NO, "connector/too-few-fibers"),
    (optics("400G-LR4-10", "400G-LR4-10", "MFP7E30-N050"), NO, "connector/not-parallel"),
    (optics("800GBASE-DR8", "800GBASE-DR8", "2x MPO-12 APC OS2"), IF, "connector/two-cords"),
    (optics("800GBASE-DR8", "800GBASE-DR8", "2x MPO-12 APC OS2 cord"), OPEN, "connector/one-cord-or-two"),
    (port("MMA4Z00-NS", "QM9700 1600G"), OPEN, "name/speed-beyond"),
    (port("MMA4Z00-NS", "QM9700 QSFP-DD"), OPEN, "name/other-ports"),
    (port("MMA1T00-VS", "SN3700 32x100G"), OPEN, "name/other-model"),
    (port("MMA4Z00-NS", "QM9700 25G"), YES, "name/speed-unrecorded"),
    (port("MMA4Z00-NS-LU", "SN5600"), IF, "copy/ethernet"),
    (port("MMA4Z00-NS-LU", "QM9700"), OPEN, "copy/infiniband"),
    (port("MMA4Z00-NS-T-EO", "QM9700"), NO, "protocol/ethernet-only"),
    (port("MMA4Z00-NS-XYZ", "SN5600"), OPEN, "copy/possible"),
    (port("T-RUMOUR", "T-WHOLE"), OPEN, "evidence/lead"),
    (port("T-RUMOUR", "QM8700"), OPEN, "evidence/doubted"),
    (port("MMS4A00", "Q3400"), IF, "evidence/second-hand power/both-unknown"),
    (port("QDD-400G-DR4-S", "Nexus 93180YC-EX"), NO, "evidence/second-hand-refusal"),
    (port("MMA1T00-HS", "SN3700"), IF, "listing/listed-if"),
    (port("MMA1T00-HS", "MCX623105AN-VDAT"), OPEN, "protocol/listed-elsewhere"),
    (port("T-BARRED", "T-WHOLE"), NO, "listing/ruled-out"),
    (port("T-TWICE", "T-WHOLE"), IF, "firmware/any-version"),
    (port("MMA1B00-C100D", "T-WHOLE"), IF, "cage/likely-fits coding/foreign"),
    (port("MMA2P00-AS", "SN2700"), IF, "cage/adapter"),
    (port("MMA1Z00-NS400", "SN5400"), NO, "cage/refused"),
    (port("MFP7E10-N030", "QM9700"), NO, "cage/not-a-plug"),
    (port("MMA1Z00-NS400-T", "T-QSFP"), OPEN, "cage/pair-unknown"),
    (port("400GBASE-DR4", "SN4700"), OPEN, "cage/plug-unknown rate/part-unknown name/standard"),
    (port("MMA1T00-VS", "T-NOCAGE"), OPEN, "cage/cage-unknown rate/port-unknown"),
    (port("MMA4Z00-NS", CX7, IB), NO, "heat-sink/differs layout/too-many-lanes"),
    (port("800G OSFP twin port NDR SR8", "QM9700"), OPEN, "heat-sink/plug-unknown name/described"),
    (port("MMS4X00-NM", "NH-4010"), OPEN, "heat-sink/cage-unknown"),
    (port("MMS4A00", "Q3450-LD"), NO, "cage/built-in-optics"),
    (port("MMA4Z00-NS400", "XE9680"), OPEN, "host/needs-card"),
    (port("MMA1T00-VS", "XE9780 B300"), OPEN, "host/not-on-board"),
    (port("MMS4X00-NM-FLT", "XE9780"), IF, "host/some-builds"),
    (port("MMS4X50-NM", "QM9700"), IF, "cooling/condition"),
    (port("MMS4X50-NM", "QM9700", firmware="v31.2012.1068"), IF, "firmware/issue"),
    (port("MMS4X50-NM", "QM9700", firmware="31.2014.1"), IF, "firmware/other-versions"),
    (port("MCP1600-C001E30N", "SB7800"), NO, "protocol/ethernet-only-copper"),
    (port("MCP1600-E001E30", "SN2700"), IF, "protocol/infiniband-copper"),
    (port("MMS1W50-HM", "SN3700"), OPEN, "protocol/infiniband-only"),
    (port("200G QSFP56 SR4", "SN3700"), IF, "protocol/unstated-ethernet"),
    (port("200G QSFP56 SR4", "QM8700"), OPEN, "protocol/unstated-infiniband"),
    (port("400G QSFP-DD DR4", None, IB), OPEN, "protocol/ethernet-shell"),
    (port("OSFP-400G-DR4", "DCS-7060X6-64PE"), IF, "rate/inferred"),
    (port("MMS4X00-NM", "T-800"), IF, "rate/same-lanes layout/split-likely"),
    (port("MMS4A00", "QM9700"), NO, "rate/lanes-too-fast"),
    (port("MMA1Z00-NS400-T", "MCX713106AS-CEAT"), NO, "rate/too-fast"),
    (port("MCP7Y00-N001", CX7_200, IB), NO, "rate/copper-too-fast"),
    (port("MFA7U10-H003", "QM9700", rate_gbps=100), NO, "rate/part-lacks"),
    (port("MCP4Y10-N001", "QM9700", rate_gbps=100), OPEN, "rate/copper-unlisted"),
    (port("MMS4X00-NM", "Q3400"), OPEN, "rate/unrecorded"),
    (port("800GbE OSFP finned to 8xQSFP112 DAC", "SN5600"), IF, "layout/splits-if"),
    (port("MMS4X00-NM-FLT", "T-NARROW", ETH), OPEN, "layout/lanes-unknown"),
    (port("MMS4X00-NM-FLT", "C8180", ETH), IF, "layout/splits"),
    (port("MMS4X00-NM-FLT", "DGX B300", ETH), IF, "layout/splits"),
    (port("MMS4A00 (RHS)", "C8180", IB), NO, "layout/over-capacity"),
    (port("400GbE OSFP flat top SR8 transceiver", "C8180", ETH), OPEN, "rate/unrecorded"),
    (port("MMS1X00-NS400", "DGX B300 storage", IB), IF, "cage/fits evidence/second-hand"),
    (cable("MFS1S50-V0xxE", "T-WHOLE", "T-WHOLE"), NO, "layout/no-split"),
    (cable("MFS1S50-V0xxE", "MCX623105AN-VDAT", "MCX623105AN-VDAT"), OPEN, "layout/split-unknown"),
    (port("MMA4Z00-NS400", "DGX H100", IB), NO, "layout/twin-only"),
    (port("100GbE QSFP28 LR4 4.5W", "SN2100"), IF, "power/some-ports"),
    (port("100GbE QSFP28 LR4 4.5W", "SN2100", port="swp15"), IF, "power/within"),
    (port("100GbE QSFP28 LR4 4.5W", "SN2100", port="3"), NO, "power/exceeds"),
    (port("QDD-400G-DR4-S-FL", "N9K-C9332D-GX2B"), IF, "coding/coded-for"),
    (dr4_to_cx7("28.38.1002"), NO, "firmware/link-down"),
    (dr4_to_cx7(None), IF, "firmware/may-be-down firmware/setting fec/host"),
    (ndr("MFP7E10-N030", 30), YES, "optics/same medium/matches connector/matches reach/within cable-length/enough link-rate/common fec/not-recorded"),
    (ndr("MFP7E20-N010", far_host=CX7_200), YES, "splitter/legs"),
    (ndr("MFP7E20-N010", rate_gbps=100), NO, "link-rate/not-asked"),
    (ndr("MFP7E20-N050"), OPEN, "reach/grade-unknown"),
    (ndr("MFP7E10-N010", second_fiber="MFP7E10-N020"), YES, "splitter/uniform"),
    (ndr("MFP7E10-N010", second_fiber="MFP7E20-N010"), NO, "splitter/mixed"),
    (port("MMA4Z00-NS400", CX7, IB, second_fiber="MFP7E10-N010"), NO, "splitter/one-port"),
    (ndr("MFP7E10-N010", 20), NO, "cable-length/too-short"),
    (ndr("MFP7E10", 20), YES, "cable-length/made"),
    (ndr("MFP7E30-N010"), NO, "medium/differs"),
    (ndr("MCP4Y10-N001"), NO, "medium/not-a-fiber"),
    (ndr("MPO-12/APC", 10), OPEN, "medium/unknown"),
    (ndr("OM4 MPO-12/UPC", 10), NO, "connector/polish"),
    (ndr("OM4 duplex LC", 10), NO, "connector/type"),
    (ndr("OM4 MPO-12", 10), IF, "connector/fiber-unstated medium/described"),
    (ndr("OM3 MPO-12/APC", 31), NO, "reach/beyond"),
    (ndr(None, 40), IF, "medium/no-fiber reach/needs-grade"),
    (ndr("MFP7E10"), IF, "reach/no-length"),
    (ndr("MFP7E30-N010", far="MMS4X00-NS400"), NO, "optics/mode"),
    (ndr("SMF MPO-12/APC 1:2 splitter", 60, "MMS4X00-NM", "MMS4X00-NS400"), NO, "reach/beyond-splitter"),
    (ndr("MFP7E30-N010", None, "MMS4X00-NM", "MMS4A20", "C8180", protocol=IB), NO, "link-rate/optical-lanes"),
    (ndr("SMF LC/UPC", 10, "MMS4X50-NM", "MMS1W50-HM", "QM8700"), NO, "link-rate/optical-lanes"),
    (port("MMS4X50-NM", "QM9700", fiber="MFP7E40-N010"), NO, "splitter/multiplexed"),
    (dr4_to_100g("SMF MPO-12/APC to 4xLC"), IF, "optics/breakout rate/split-mode fec/in-module connector/part-unstated"),
    (dr4_to_100g("SMF"), IF, "splitter/needed medium/described-duplex"),
    (dr4_to_100g("MFP7E30-N005"), NO, "splitter/straight"),
    (dr4_to_100g("SMF MPO-12/APC to 8xLC"), NO, "splitter/too-many-legs"),
    (optics("100G-4WDM-10", "100G-CWDM4"), IF, "optics/interoperates"),
    (optics("400GBASE-FR4", "400G-LR4-10"), IF, "optics/only-if"),
    (optics("400GBASE-DR4", "400GBASE-DR4-2"), IF, "optics/alike"),
    (optics("400GBASE-DR4", "400GBASE-FR4"), NO, "optics/ruled-out"),
    (optics("200GBASE-DR4", "200GBASE-FR4"), NO, "optics/multiplexing"),
    (optics("400G-ODD4", "400GBASE-FR4"), NO, "optics/wavelengths"),
    (optics("400GBASE-LR8", "200GBASE-FR4"), NO, "optics/lanes"),
    (optics("100GBASE-LR4", "100G-4WDM-10"), OPEN, "optics/pair-unknown"),
    (optics("400GbE QSFP-DD SMF transceiver", "400GBASE-DR4"), OPEN, "optics/unknown"),
    (optics("400GBASE-DR4", "400G-PLR4", length=200), NO, "reach/beyond-pair"),
    (optics("400GBASE-VR4", "400GBASE-VR4", "OM2", length=10), OPEN, "reach/unknown"),
    (optics("T-BARRED", "200GBASE-FR4", length=300), OPEN, "reach/disputed"),
    (cable("MCP4Y10-N001", "QM9700", "QM9700", fiber="MFP7E10-N003"), NO, "medium/captive"),
    (cable("400GbE QSFP-DD passive DAC 30m", "SN4700", "SN4700"), NO, "cable-length/beyond-medium"),
    (cable("T-CABLE-xxx", "T-WHOLE", "T-WHOLE", 5), OPEN, "cable-length/unknown"),
    (ndr("MFP7E20-N010", rate_gbps=400), NO, "link-rate/not-asked"),
    (cable("MCP4Y10-N001", "SN5600", "SN5600", rate_gbps=800), IF, "link-rate/in-sum"),
    (port("MMA4Z00-NS", "QM9700", far_host="QM8700"), NO, "link-rate/far-host"),
    (port("25G SFP28 InfiniBand transceiver", None, IB), NO, "protocol/no-such-port"),
    (port("NJAAKK-N911", "DGX Spark"), YES, "rate/listed-slower"),
    (port("800G OSFP finned 2xDR4 transceiver Ethernet (InfiniBand incompatible)", "QM9700"), NO, "protocol/ethernet-only"),
    (port("800G OSFP finned 2xDR4 transceiver, InfiniBand support not tested", "QM9700"), OPEN, "protocol/unstated-infiniband"),
    (port("800G OSFP 2xDR4 NDR transceiver, non-finned", "QM9700"), NO, "heat-sink/differs"),
    (dr4_to_cx7("28.38.1002 (MT_0000000838)"), NO, "firmware/link-down"),
    (ndr("OM4 MPO-12 APC to MPO-12 UPC cable", 5), NO, "connector/polish"),
    (ndr("OM4 MTP-24 APC cable", 5), NO, "connector/type"),
    (ndr("OM4 MPO-12 APC type A", 5), NO, "connector/cord"),
    (ndr("10m QSFP+ MPO-12/APC OM4 female type B cable"), IF, "medium/described"),
    (ndr("MFP7E10-N010", near="twin port transceiver, 800Gbps,2xNDR, OSFP, 2xMPO12 APC, MMF, up to 50m, finned"), IF, "optics/same"),
    (cable("NDRx2 OSFP800 finned to 2x NDR OSFP400 flat top passive copper 2m", "QM9700", CX7), IF, "link-rate/common"),
    (cable("100GBase QSFP to 4xSFP25G Passive Copper Splitter Cable", "SN2700", "SN2700"), NO, "cage/no-fit"),
    (cable("T-MULTI", "T-EDR", "T-HDR100"), NO, "link-rate/none"),
    # The words after a host's name count.
    (port("MMA4Z00-NS-T", "SN5600 InfiniBand"), NO, "protocol/host-lacks"),
    (port("MMA4Z00-NS", "QM9700 200GbE"), NO, "protocol/host-lacks"),
    (port("MMA4Z00-NS400-T", f"{CX7} InfiniBand"), NO, "protocol/ethernet-only"),
    (port("MMA4Z00-NS400-T", f"{CX7} NDR"), IF, "port-mode/one-works"),
    (port("MMA4Z00-NS", "QM9700 port 40"), OPEN, "host/no-such-port"),
    (port("MMA4Z00-NS", "QM9700 port 4"), YES, "cage/fits"),
    (port("MMA4Z00-NS", "SN5600 flat top"), OPEN, "name/several-hosts"),
    (cable("MCP7Y00-N002", "SN5600 Ethernet", f"{CX7} InfiniBand"), OPEN, "name/several-hosts"),
    # Denials, and other ways to state lanes.
    (port("800G OSFP 2xSR4 finned Ethernet w/o InfiniBand", "QM9700"), NO, "protocol/ethernet-only"),
    (port("800G OSFP 2xSR4 finned Ethernet instead of InfiniBand", "QM9700"), NO, "protocol/ethernet-only"),
    (port("800G OSFP 2xSR4 finned Ethernet, neither IB nor NDR", "QM9700"), NO, "protocol/ethernet-only"),
    (ndr("OM4 MPO-12 non-APC", 5), NO, "connector/polish"),
    (port("MMA4Z00-NS or -T", "QM9700"), OPEN, "name/several-parts"),
    (port("OSFP 400G DR4 finned 400GAUI-8 InfiniBand NDR", "QM9700"), NO, "rate/not-infiniband-lanes"),
    (port("OSFP 400G DR4 finned 400GAUI-8 InfiniBand", "QM9700"), NO, "rate/not-infiniband-lanes"),
    (port("OSFP 400G DR4 flat 8*50G Ethernet", CX7), NO, "layout/too-many-lanes"),
    (port("OSFP 400G DR4 flat CDAUI-8 Ethernet", CX7), NO, "layout/too-many-lanes"),
    (port("OSFP 400G DR4 flat Ethernet, eight 50G electrical lanes", CX7), NO, "layout/too-many-lanes"),
    # A copy's own words outrank the original's record.
    (ndr("MPO-12 APC OS2", 300, "NADDOD MMS4X00-NM NDR 100m", "MMS4X00-NM", "QM9700"), NO, "reach/beyond"),
    (ndr("MFP7E10-N010", near="MMA4Z00-NS compatible 800G OSFP finned 1310nm 500m InfiniBand transceiver"), NO, "medium/differs"),
    # Cords and cables that cannot work.
    (ndr("MPO-12 APC (M) to MPO-12 APC (M) OM4 type B 10m"), NO, "connector/cord"),
    (ndr("MPO-12 APC OM4 straight-through key-up to key-down 10m"), NO, "connector/cord"),
    (ndr("MPO-12 APC OM4 pigtail 3m"), NO, "connector/cord"),
    (optics("QSFP-100G-SR4", "QSFP-100G-SR4", "MFP7E10-N010", 10), NO, "connector/polish"),
    (cable("QSFP28 100G passive DAC 30m Ethernet", "SN2700", "SN2700"), NO, "cable-length/beyond-medium"),
    (cable("SFP28 25G passive DAC 20m Ethernet", "SN2410", "SN2410"), NO, "cable-length/beyond-medium"),
    (cable("QSFP28 100G passive DAC 5m Ethernet", "SN2700", "SN2700"), IF, "link-rate/common"),
    (cable("QSFP-DD 400G AEC 50m Ethernet", "SN4700", "SN4700"), NO, "cable-length/beyond-medium"),
    (port("800G-O112-2DR4-LPO", "DCS-7060X6-64PE"), IF, "cooling/condition"),
]  # fmt: skip


def dump(vendor, number, **fields):
    """A "name: value" listing of one module."""
    more = "".join(f"{name.replace('_', ' ')}: {value}\n" for name, value in fields.items())
    return f"{more}Vendor Name: {vendor}\nVendor PN: {number}\n"


def memory(byte_164=0x1F, technology=0xA0, checksum=0):
    """An SFF-8636 module's first 256 bytes."""
    data = bytearray(256)
    data[0] = data[128] = 0x11
    data[146:148], data[164], data[192] = (1, technology), byte_164, 0x0B if technology else 0x01
    data[148:164], data[168:184] = b"EXAMPLE".ljust(16), b"EX-100".ljust(16)
    data[191], data[223] = (sum(data[128:191]) + checksum) % 256, sum(data[192:223]) % 256
    return data.hex(" ")


def own(says, part="EX-1", host="QM9700", **terms):
    terms = {"ownResult": says, "partName": part, "hostName": host} | terms
    said = " ; ".join(f"fkb:{name} {value!r}" for name, value in terms.items() if value)
    return f"[] a fkb:OwnResult ; {said} ; fkb:source <https://example.com/lab> .\n"


OSFP, TWIN = {"Identifier": "OSFP", "Connector": "MPO 1x12"}, "MMA4Z00-NS"
DOUBTED_HOST = """<urn:fabrickb:host:own-1> a fkb:Host ; fkb:model "EX-SW" ; fkb:maker c:amd ; fkb:kind c:switch ;
    fkb:portGroup [ fkb:cage c:qsfp56 ; fkb:protocol c:ethernet ] ; fkb:evidence [ fkb:level fkb:SecondHand ; fkb:source _:file ] .
    _:file <http://purl.org/dc/terms/title> "t.yaml" ; fkb:rank fkb:OwnFile ."""

# What a device printed, the host, the verdict, and outcomes that it must have.
DUMP_CASES = [
    (dump("NVIDIA", TWIN, **OSFP), "QM9700", YES, "device/agrees"),
    (dump("NVIDIA", TWIN, Identifier="QSFP28"), "QM9700", OPEN, "device/other-module"),
    (dump("Mellanox", "MCP1600-E001E30", Identifier="QSFP28", Length="3 m", Cable_Type="Passive copper"), "SB7800", IF, "device/differs"),
    (dump("EXAMPLE", TWIN, **OSFP), "QM9700", OPEN, "device/copy device/copy-top device/cannot-tell"),
    (dump("EXAMPLE", "EX-800", **OSFP), "SN5600", OPEN, "device/read device/lanes-unknown"),
    ("Module Info\n" + dump("NVIDIA", TWIN, **OSFP).strip(), "QM9700", OPEN, "device/cut-short"),
    (dump("NVIDIA", TWIN, **OSFP, Temperature="83 [-5..75]"), "QM9700", IF, "device/out-of-range"),
    (dump("NVIDIA", TWIN, **OSFP, Rx_Power="-30 dBm"), "QM9700", IF, "device/doubtful-reading"),
    (dump("NVIDIA", TWIN, **OSFP, Module_State="Fault state"), "QM9700", IF, "device/state"),
    (dump("NVIDIA", TWIN, **OSFP, Status_Opcode="57"), "QM9700", IF, "device/link-status"),
    (dump("NVIDIA", TWIN, **OSFP, Status_Opcode="999"), "QM9700", IF, "device/link-status-unknown"),
    (memory(), "SB7800", IF, "device/read-cable"),
    (memory(checksum=1), "SB7800", OPEN, "device/checksum"),
    (memory(0), "SB7800", NO, "device/no-infiniband-copper"),
    (memory(0, technology=0), "SB7800", NO, "device/no-infiniband"),
]  # fmt: skip

# The user's own knowledge, the request, its verdict, and outcomes that it must have.
FROM_3_12 = f'''[] a fkb:Qualification ; fkb:support "listed" ; fkb:partName "{TWIN}" ; fkb:hostName "QM9700" ;
    fkb:minFirmware "3.12.1002" ; fkb:source <https://example.com/release-notes> .'''
CORRECTION = """<urn:fabrickb:correction:1> a fkb:Correction ; fkb:corrects <urn:fabrickb:part:MMA4Z00-NS> ; fkb:changedProperty fkb:maxPowerW ;
    fkb:maxPowerW 12 ; fkb:evidence [ fkb:level fkb:%s ; fkb:source <https://example.com/sheet> ] ."""
OWN_CASES = [
    (CORRECTION % "MakerCopy", port(TWIN, "QM9700"), YES, "own/corrected"),
    (CORRECTION % "SecondHand", port(TWIN, "QM9700"), IF, "own/corrected-second-hand"),
    (FROM_3_12, port(TWIN, "QM9700"), YES, "firmware/minimum-not-given"),
    (FROM_3_12.replace('minFirmware "', 'minFirmware "ACI '), port(TWIN, "QM9700"), IF, "firmware/minimum-of-one-mode"),
    (FROM_3_12, port(TWIN, "QM9700", firmware="3.12.2000"), YES, "firmware/minimum-met"),
    (FROM_3_12, port(TWIN, "QM9700", firmware="3.9.3000"), NO, "firmware/below-minimum"),
    (FROM_3_12, port(TWIN, "QM9700", firmware="latest"), IF, "firmware/minimum-unclear"),
    (own("passed"), port("EX-1", "QM9700"), YES, "own/passed"),
    (own("passed", firmware="1.2"), port("EX-1", "QM9700", firmware="1.3"), OPEN, "own/passed-otherwise"),
    (own("passed", TWIN, gbps=200), port(TWIN, "QM9700"), IF, "own/passed-slower"),
    (own("passed", "MMA4Z00-NS400"), port("MMA4Z00-NS400", "QM9700"), NO, "own/overruled"),
    (own("failed", TWIN), port(TWIN, "QM9700"), NO, "own/failed"),
    (own("failed", TWIN, firmware="1.2"), port(TWIN, "QM9700"), OPEN, "own/failed-unless"),
    (own("failed", TWIN, firmware="1.2") + own("passed", TWIN, firmware="1.3"), port(TWIN, "QM9700"), IF, "own/failed-before"),
    (own("banned", TWIN, None) + own("passed", TWIN), port(TWIN, "QM9700"), NO, "own/banned"),
    (own("banned", "MCP4Y10-N001", None), port("MCP4Y10-Nxxx", "QM9700"), IF, "own/some-lengths"),
    (own("banned", "MCP4Y10-N001", None), cable("MCP4Y10-Nxxx", "QM9700", "QM9700", 0.8), OPEN, "own/length-ruled-out"),
    (own("approved", TWIN, None), port(TWIN, "QM9700"), YES, "own/approved"),
    (own("approved"), port(TWIN, "QM9700"), YES, "own/not-approved"),
    (DOUBTED_HOST, port("MMS1W50-HM", "EX-SW", IB), OPEN, "protocol/host-doubted"),
]  # fmt: skip


@pytest.fixture(scope="module")
def extended():
    return Snapshot([("catalog.ttl", (Path(__file__).parent.parent / "fixtures" / "catalog.ttl").read_bytes())])


@pytest.mark.parametrize(("asked", "verdict", "outcomes"), CASES, ids=[case[2].split()[0] for case in CASES])
def test_a_case_ends_as_its_rules_say(asked, verdict, outcomes, extended):
    assert_ends_as(extended, asked, verdict, outcomes)


@pytest.mark.parametrize(("text", "host", "verdict", "outcomes"), DUMP_CASES, ids=[case[-1] for case in DUMP_CASES])
def test_a_dump_ends_as_its_rules_say(text, host, verdict, outcomes, snapshot):
    (readout,) = read_output(snapshot.catalog, text).modules
    assert_ends_as(snapshot, port("", host), verdict, outcomes, readout)


@pytest.mark.parametrize(("turtle", "asked", "verdict", "outcomes"), OWN_CASES, ids=[case[-1] for case in OWN_CASES])
def test_own_evidence_ends_as_its_rules_say(turtle, asked, verdict, outcomes):
    head = "@prefix fkb: <urn:fabrickb:term:> . @prefix c: <urn:fabrickb:concept:> ."
    assert_ends_as(Snapshot([("own.ttl", (head + turtle).encode())]), asked, verdict, outcomes)


def assert_ends_as(snapshot, asked, verdict, outcomes, readout=None):
    judgement = snapshot.checker.judge(resolve(snapshot.catalog, asked, readout))
    result = snapshot.checker.check(asked, readout)
    assert {said.key for said in judgement.all_results()} >= set(outcomes.split())
    assert result.verdict == verdict
    assert all(finding.sources and "{" not in finding.message for finding in result.findings)
    for said in judgement.all_results():
        question = snapshot.rules.finding(said).question
        assert question is None or (question.endswith("?") and "{" not in question and "None" not in question)
    assert all("None" not in text.replace("None of", "") for text in [result.summary, *result.notes, *result.settings])


def test_every_outcome_in_the_graph_has_a_case(extended):
    """The outcomes of quotes, schedules, sheets and designs have tests like this one in tests/purchasing."""
    of_reviews = ("quote/", "schedule/", "sheet/", "design/")
    assert {key for key in extended.rules.outcomes if not key.startswith(of_reviews)} == {
        outcome for *_, outcomes in (*CASES, *DUMP_CASES, *OWN_CASES) for outcome in outcomes.split()
    }
