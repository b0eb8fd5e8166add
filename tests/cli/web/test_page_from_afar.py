"""The page at a pace of days: creating, setting up at once, talk, notices, and the campaign's file."""

import json

import pytest

from browsing import PHONE, answer_dialogs, button, open_tab_of_menu, place, tap
from mock_services import Phone
from riskctl.cli.web.notices import Audience
from serving import InProcess, eventually

pytestmark = pytest.mark.slow

# The browser must not call on a real push service.
FAKE_SUBSCRIPTION = "PushManager.prototype.subscribe = async () => ({ toJSON: () => (%s) })"


@pytest.fixture
def table(tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo", pace="days", deadline="2d") as table:
        yield table


def test_a_player_sets_up_out_of_turn_answers_beforehand_and_talks(screens, table):
    ana, bo = (screens.open(table[id].url, PHONE) for id in ("ana", "bo"))
    bo.get_by_text("Deadline for").wait_for()
    land = table["bo"].state["moves"][0]["field"]["choices"][0]["id"]
    tap(bo, place(bo, land))
    tap(bo, bo.locator(".turn").get_by_role("button", name="Place"))
    assert table.watch.state["board"]["places"][land]["strength"] == 2

    open_tab_of_menu(bo, "Options")
    bo.get_by_label("Defend", exact=True).select_option("defend min")
    eventually(lambda: table["bo"].state["own"]["standing"] == ["defend min"])

    tap(bo, button(bo.locator("nav"), "Talk"))
    bo.get_by_label("To whom").select_option("ana")
    bo.get_by_label("Write something").fill("<b>Peace?</b>")
    tap(bo, button(bo, "Send"))
    assert bo.get_by_label("Write something").input_value() == ""
    tap(ana, button(ana, "Talk, with something new"))
    ana.locator(".private").get_by_text("<b>Peace?</b>").wait_for()


def test_one_tap_turns_notices_on_and_the_worker_shows_them(screens, table, monkeypatch):
    monkeypatch.setattr(Audience, "tell", lambda *_: None)
    subscription = {"endpoint": "https://fcm.googleapis.com/never-called", "keys": Phone().keys}
    page = screens.open(table["bo"].url, PHONE, permissions=["notifications"])
    page.evaluate(f"() => {{ {FAKE_SUBSCRIPTION % json.dumps(subscription)} }}")
    devtools, registrations = page.context.new_cdp_session(page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"])
    )
    devtools.send("ServiceWorker.enable")
    open_tab_of_menu(page, "Options")
    tap(page, button(page, "Tell me when it is my turn"))
    assert [each.player for each in table.session.links.kept.audience.devices] == ["bo"]
    assert registrations[0]["scopeURL"] == table["bo"].url

    notice = json.dumps({"title": "ours", "body": "bo: it is your turn."})
    where = {"origin": table.address.url, "registrationId": registrations[0]["registrationId"]}
    devtools.send("ServiceWorker.deliverPushMessage", where | {"data": notice})
    shown = (
        "navigator.serviceWorker.ready.then((each) => each.getNotifications()).then((all) => all[0]?.body)"
    )
    assert eventually(lambda: page.evaluate(shown), 20) == "bo: it is your turn."
    tap(page, button(page, "Turn notices off"))
    assert table.session.links.kept.audience.devices == []

    manifest = devtools.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], table["bo"].url)
    assert table["bo"].get("icon.png").content.startswith(b"\x89PNG")


def test_the_host_changes_the_pace_renames_downloads_uploads_and_archives(screens, table):
    page = screens.open(table.owner.url, PHONE)
    page.add_init_script("navigator.wakeLock.request = async () => { window.isAwake = true }")
    tap(page, button(page, "Resume"))
    open_tab_of_menu(page, "Campaign")
    assert not page.evaluate("window.isAwake")
    page.get_by_label("Pace", exact=True).select_option("live")
    page.wait_for_function("() => window.isAwake")
    page.get_by_label("New name for").last.fill("Bo Li")
    tap(page, button(page, "Rename").last)
    assert table.watch.state["players"][1]["name"] == "Bo Li"

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "ours.toml"
    answer_dialogs(page, agrees=True)
    button(page, "Archive").click()
    page.get_by_text("Archived").wait_for()
    with page.expect_file_chooser() as chooser:
        button(page, "Upload a campaign").click()
    chooser.value.set_files(download.value.path())
    page.locator(".players").get_by_text("Bo Li").wait_for()
    assert table.host.key not in page.url
