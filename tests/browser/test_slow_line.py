"""On a slow line the browser answers a page that it has only half received, with old values."""

from playwright.sync_api import expect

from tests.browser.test_chat_lists import family

# Hands the page one message from the server at a time, `window.gap` milliseconds apart.
SLOW_LINE = """
const listen = WebSocket.prototype.addEventListener
let queue = Promise.resolve()
window.waiting = 0
WebSocket.prototype.addEventListener = function (type, listener) {
  const late = event => {
    window.waiting++
    queue = queue.then(() => new Promise(go => setTimeout(go, window.gap ?? 0))).then(() => {
      listener(event)
      window.waiting--
    })
  }
  listen.call(this, type, type === "message" ? late : listener)
}
"""


def settle(page):
    page.evaluate("window.gap = 0")
    page.wait_for_function("window.waiting === 0")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def test_start_over_does_not_hand_the_tablet_back_to_the_same_child(server, device, app):
    _, (emma, ola) = family(app, "Emma, Ola")
    tablet = device(f"{server.url}/?list={ola.code}", script=SLOW_LINE)
    expect(tablet.box).to_be_enabled()
    tablet.page.goto(f"{server.url}/?list={emma.code}")
    tablet.say("I'd love a pony")
    tablet.press("More")
    expect(tablet.page.get_by_role("button", name="Start over")).to_be_visible()
    settle(tablet.page)

    tablet.page.evaluate("window.gap = 60")
    tablet.press("Start over")
    expect(tablet.said).to_have_count(0)
    settle(tablet.page)
    expect(tablet.box).to_be_disabled()
    assert "pony" not in tablet.page.content()
