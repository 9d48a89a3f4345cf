"""Signing in and working through nginx with TLS, by the block that the manual gives, on a port that is not 443."""

import os
import re
import ssl

import httpx
import pytest
from playwright.sync_api import expect
from support import nginx
from support.ports import free_port


@pytest.fixture(params=["", "/"], ids=["path passed on", "path stripped"])
def proxied(request, knowledge, root, serve, tmp_path):
    """The proxy's address, and a key."""
    if not nginx.program():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx or openssl is not installed")
    key, port = knowledge.keys.create("buyer", ["review"]).key, free_port()
    block = re.search(r"```nginx\n(.*?)```", (root / "docs/deployment.md").read_text("utf-8"), re.DOTALL)[1]
    own = {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/fabrickb": str(tmp_path),
        "http://127.0.0.1:8000": serve("--root-path", "/kb") + request.param,
    }
    for usual, here in own.items():
        assert usual in block
        block = block.replace(usual, here)
    with nginx.running(tmp_path, block, port):
        yield f"https://127.0.0.1:{port}", key


def use_in_a_browser(tab, site, key, quote):
    tab.goto(f"{site}/kb/reviews?limit=5#earlier")
    for pasted in ("wrong", key):
        tab.get_by_label("API key").fill(pasted)
        with tab.expect_navigation():
            tab.keyboard.press("Enter")
    expect(tab).to_have_url(f"{site}/kb/reviews?limit=5#earlier")
    (cookie,) = tab.context.cookies()
    assert [cookie[name] for name in ("secure", "httpOnly", "sameSite", "path")] == [True, True, "Lax", "/kb"]

    tab.set_input_files("input[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": quote.encode()})
    tab.get_by_role("button", name="Review", exact=True).click()
    expect(tab.locator(".verdict h2")).to_have_text("Reject")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download the marked-up sheet").click()
    assert download.value.suggested_filename == "a-reviewed.xlsx"
    tab.get_by_role("link", name="Check", exact=True).click()
    tab.wait_for_load_state()
    tab.get_by_label("Module or cable").fill("mma4z00")
    expect(tab.locator(".suggestions li").first).to_contain_text("MMA4Z00")
    tab.get_by_role("button", name="Sign out").click()
    expect(tab).to_have_url(f"{site}/kb/sign-in")
    assert tab.context.cookies() == []


def use_without_fetch_metadata(client, site, key):
    """Such a client is judged by the Host and X-Forwarded-Proto that the proxy sends."""
    for foreign in ("https://127.0.0.1", "https://other.example"):
        assert client.post("/kb/sign-in", data={"key": key}, headers={"Origin": foreign}).status_code == 403
    assert client.post("/kb/sign-in", data={"key": key}, headers={"Origin": site}).status_code == 303
    assert "Secure" in client.post("/kb/sign-in", data={"key": key}).headers["set-cookie"]
    assert f"curl '{site}/kb/v1/check" in client.get("/kb/docs").text
    for address, reached in {"/kb": "/kb/", "/kb/hosts/": "/kb/hosts", "/kb/plans": "/kb/plans/fabric"}.items():
        assert client.get(address, follow_redirects=True).raise_for_status().url == site + reached
    large = client.post("/kb/v1/reviews", files={"file": ("a.csv", b"\0" * 2_000_000)})
    assert large.headers["content-type"] == "application/problem+json"  # ours, and not the proxy's own 413


def test_a_buyer_signs_in_works_and_signs_out(proxied, browser, quote, tmp_path):
    (site, key), requested = proxied, []
    with browser.new_context(ignore_https_errors=True) as context:
        context.set_default_timeout(60_000)
        context.on("request", lambda request: requested.append(request.url))
        use_in_a_browser(context.new_page(), site, key, quote())
    assert [address for address in requested if not address.startswith(f"{site}/kb/")] == []
    trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    with httpx.Client(base_url=site, verify=trust, trust_env=False, timeout=60) as client:
        use_without_fetch_metadata(client, site, key)


def test_without_keys_a_client_that_a_local_proxy_names_is_not_the_local_user(site):
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as client:
        assert client.get("/v1/me").status_code == 200
        assert client.get("/v1/me", headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 403
