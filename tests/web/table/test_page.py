"""The table in a browser."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from seats import Seat
from workbench import ROOT, write_game

import designkit
from designkit.project.kits import KITS

PHONE, DESKTOP = {"width": 390, "height": 700}, {"width": 1280, "height": 800}
SHORT_GAME = {
    "deck-builder": {"count": "cost > 1 and not start: 1", "set": "market=9"},
    "tricks": {"players": 3, "set": "rounds=1"},
    "shedding": {"set": "hand_size=2"},
    "draft": {"set": "rounds=2"},
    "push-your-luck": {"set": "target=10"},
    "duel": {"set": "life=8"},
}
# Picks lit things as a key does, until the end or for so many moves. It seldom passes, so that games end.
# Before each pick it notes in `unseen` what the decision needs and the screen does not show whole.
PLAY = """async (moves) => {
  const isInView = (element) => {
    const box = element.getBoundingClientRect();
    const frame = (element.closest("#felt, #tray, #answers") ?? document.body).getBoundingClientRect();
    const fitsDown = box.top >= frame.top - 1 && box.bottom <= Math.min(frame.bottom, innerHeight) + 1;
    return box.width > 0 && box.left >= -1 && box.right <= innerWidth + 1 && fitsDown;
  };
  window.unseen ??= [];
  let seed = 1;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  while (moves > 0 && document.body.dataset.state !== "ended") {
    const lit = [...document.querySelectorAll(".lit")];
    const concerned = document.querySelectorAll("#about .card, #said .card, #question");
    const hidden = (lit.length ? [...lit, ...concerned] : []).filter((each) => !isInView(each));
    const isCut = (text) => text.scrollHeight > text.clientHeight + 2;
    if (lit.length) hidden.push(...[...document.querySelectorAll(".recap")].filter(isCut));
    unseen.push(...hidden.map((each) => each.ariaLabel ?? each.textContent));
    const bold = lit.filter((each) => each.textContent !== "Pass");
    const among = bold.length && random() < 0.9 ? bold : lit;
    among[Math.floor(random() * among.length)]?.click();
    if (lit.length && !document.querySelector(".lit")) moves--;
    await new Promise((resume) => setTimeout(resume, lit.length ? 0 : 15));
  }
}"""


@pytest.fixture
def sit(browser):
    """Open a link in a browser of its own. A script error, or a request to anywhere else, fails the test."""
    contexts, faults = [], []

    def open_link(link, name=None, viewport=DESKTOP, motion="reduce", asks=False):
        contexts.append(browser.new_context(viewport=viewport, reduced_motion=motion))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", faults.append)
        page.on(
            "request",
            lambda request: request.url.startswith(link.partition("/t/")[0]) or faults.append(request.url),
        )
        page.goto(link)
        if asks:
            page.click("#tick-all")
            page.click("#show-these")
        if name is not None:
            page.click("#name")
            page.keyboard.type(name)  # by keys, which a handler could swallow
            page.click("#join")
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not faults


def only_record():
    (path,) = Path().rglob("playtests/*.json")
    return json.loads(path.read_bytes())


def play_on(*pages):
    for page in pages:
        page.evaluate(f"void ({PLAY})(Infinity)")
    for page in pages:
        expect(page.locator("body")).to_have_attribute("data-state", "ended", timeout=300_000)
        assert page.evaluate("unseen") == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "flags"),
    [
        ("michu", ("--set", "target=12")),
        ("best-spot", ("--mode", "strategic", "--count", "points < 3: 1")),
        (ROOT / "tests/games/draft", ()),
    ],
    ids=["michu", "best-spot", "draft"],
)
def test_two_people_and_a_bot_finish_a_game_though_the_server_is_killed(serve, sit, game, flags):
    game = shutil.copytree(game, "draft") if isinstance(game, Path) else game
    server = serve(game, "--people", 2, "--players", 3, "--seed", 3, *flags)
    pages = [sit(server.links[0], "Ann"), sit(server.links[1], "Bo", PHONE)]
    rng = random.Random(1)
    while len(only_record()["answers"]) < 6:  # by real taps, on the edge that shows of overlapping cards
        for lit in (page.locator(".lit") for page in pages):
            if count := lit.count():
                lit.nth(rng.randrange(count)).click(position={"x": 9, "y": 9})
                if (close_up := lit.page.locator("#close-up")).is_visible():
                    close_up.locator(".primary").press("Enter")

    server.kill()
    saved = only_record()["answers"]
    expect(pages[1].locator("#notice")).to_contain_text("Reconnecting")
    for page in pages:  # a move that is made meanwhile is sent when the server is back
        page.evaluate(f"void ({PLAY})(1)")
    server.start()
    pages[0].reload()
    play_on(*pages)

    record = only_record()
    assert record["answers"][: len(saved)] == saved
    assert {(each["seat"], each["by"] == "bot") for each in record["answers"]} == {
        (1, False),
        (2, False),
        (3, True),
    }
    names = ["Ann", "Bo", "Bot 3"]
    for page in pages:
        expect(page.locator("#standings .winner span")).to_have_text(
            [names[s - 1] for s in record["ending"]["winners"]]
        )
    assert pages[1].evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.slow
@pytest.mark.parametrize("kit", KITS)
def test_every_kits_starter_is_played_to_its_end(table, sit, kit):
    designkit.new("mine", kit=kit)
    play_on(sit(table("mine", seed=1, **{"players": 2} | SHORT_GAME.get(kit, {})).host, "Ann", PHONE))
    record = only_record()
    assert record["ending"]["reason"] != "unfinished"
    assert any(each["by"] == "person" for each in record["answers"])


@pytest.mark.slow
def test_michu_for_six_shows_its_goal_its_treasure_and_why_a_round_was_won(table, sit):
    page = sit(table("michu", seed=1, players=6, set="target=12").host, "Ann", PHONE)
    expect(page.locator("#goal")).to_contain_text("exactly 12")
    while not page.locator("#said .card").count():
        expect(page.locator(".title")).to_be_in_viewport()
        page.evaluate(PLAY, 1)
        page.wait_for_selector(".lit")
    expect(page.locator(".title")).to_be_in_viewport()
    expect(page.locator("#said")).to_contain_text(re.compile("wins? the round with|No kitty matches"))
    page.click("#open-log")
    expect(page.locator("#log li").last).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("#log")).to_be_hidden()
    play_on(page)


@pytest.mark.slow
def test_on_a_phone_a_small_card_is_read_before_it_is_chosen_and_a_draft_outlasts_a_reload(table, sit):
    rules = """
        from designkit import Game, Pile

        class Shop(Game):
            def turn(self, player):
                self.shop = Pile(self.deck.take(17), face_up=True)
                self.shop[0].wounds = 4
                player.see(self.deck.top)
                player.choose("Discard it?", [True, False])
                player.choose("Heal it?", [True, False], about=self.shop[0])
                self.shop.give(player.choose("Buy a card", self.shop), player.hand)
                self.end("bought", winners=[player])
    """
    cards = "name,cost,text\n" + "".join(f"Ware {n},{n},Gain {n} gold.\n" for n in range(18))
    cards = cards.replace("Ware 8", "Beachcomber").replace("Ware 9", "Lighthousekeeper")
    folder = write_game({"cards.csv": cards, "game.toml": "players = 6", "rules.py": rules})
    page = sit(table(folder).host, "Ann", PHONE, asks=True)
    expect(page.locator("#about .name")).to_have_text("Ware 0")
    page.evaluate(PLAY, 1)
    expect(page.locator("#about .badge")).to_have_text("wounds4")
    page.evaluate(PLAY, 1)
    card = page.locator(".card.lit", has_text="Ware 7")
    assert card.locator(".price").inner_text() == "7" and card.locator(".name").bounding_box()["height"] >= 12
    long, longer = (page.locator(".card.lit .name", has_text=name) for name in ("Beachcomber", "Lighthouse"))
    assert long.bounding_box()["height"] == longer.bounding_box()["height"] < 24  # one line
    assert long.evaluate("(name) => name.scrollWidth <= name.clientWidth")

    box = card.bounding_box()
    page.mouse.dblclick(box["x"] + 20, box["y"] + 20)
    expect(page.locator("#close-up")).to_contain_text("Gain 7 gold.")
    assert len(only_record()["answers"]) == 2
    while page.locator("#close-up").is_visible():  # until it is no longer taken for a double tap
        page.mouse.click(box["x"] + 20, box["y"] + 20)
    page.fill("#change", "Too dear")
    assert only_record()["answers"][-1]["picked"] == ["Ware 7"] and page.evaluate("unseen") == []
    page.reload()
    expect(page.locator("#change")).to_have_value("Too dear")


@pytest.mark.slow
def test_a_whole_evening_by_tap_and_by_key(table, sit):
    rules = '''
        from designkit import Game, Pile

        class Rows(Game):
            """Lay your <i>cards</i> in rows."""

            def setup(self):
                self.deal(3)
                self.rows = [Pile(face_up=True), Pile(face_up=True)]

            def turn(self, player):
                if player.seat == 1 and len(player.hand) == 1:
                    card, row = player.choose("Lay it", [(player.hand[0], row) for row in self.rows])
                    player.hand.give(card, row)
                    self.say("{} lays {} last", player, card)
                    self.end("all laid", winners=[player])
                player.hand.give(player.choose("Lay a card", player.hand), self.rows[0])
    '''
    hostile = "<img src=x onerror=f()>"
    cards = "name,text\n" + "".join(
        f"{name},Worth {n}.\n" for n, name in enumerate(["A1", "B2", "C3", "D4", "E5", "F6"])
    )
    folder = write_game({"cards.csv": cards, "game.toml": "players = [2, 2]", "rules.py": rules})
    server = table(folder, seed=1, train=20, jobs=1)
    page = sit(server.host, hostile, motion="no-preference")
    hand = page.locator("#hand .card")
    expect(page.locator("#hand .card.lit .face.loaded")).to_have_count(3)

    hand.first.click(button="right")
    expect(page.locator("#close-up")).to_contain_text("F6 Worth 5.")
    page.keyboard.press("Escape")

    page.evaluate(
        "new MutationObserver(() => (window.flew ||= !!document.querySelector('.ghost')))"
        ".observe(document.body, {childList: true})"
    )
    box = hand.nth(1).bounding_box()
    page.mouse.dblclick(box["x"] + 20, box["y"] + 40, delay=60)
    expect(page.locator("#hand .card.lit")).to_have_count(2)
    expect(page.locator("#log")).to_contain_text("You played D4 to row 1")
    assert page.evaluate("window.flew") and len(only_record()["answers"]) == 2

    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_have_text("Lay it")
    page.locator("#hand .card.lit").press("Enter")
    expect(page.locator("#hint")).to_have_text("So far: B2")
    page.keyboard.press("Escape")
    expect(page.locator(".chosen")).to_have_count(0)
    page.locator("#middle .card.empty.lit").press("Enter")
    page.locator("#hand .card.lit").press("Enter")
    expect(page.locator("#log")).to_contain_text("You played B2 to row 2")

    expect(page.locator("#verdict")).to_have_text("You win!")
    expect(page.locator("#last-said")).to_have_text("You lay B2 last.")
    expect(page.locator("#standings .winner span")).to_have_text(hostile)
    page.check("[name=fun][value='5']")
    page.check("[name=length][value=right]")
    page.set_viewport_size(PHONE)
    page.click("#card-comments summary")
    page.locator("#comment-cards [aria-label^=A1]").press("Enter")
    field = page.locator("#comments textarea").bounding_box()
    assert field["y"] + field["height"] <= page.locator("#send").bounding_box()["y"]
    page.locator("#comments textarea").press_sequentially("Too weak")
    page.set_viewport_size(DESKTOP)
    page.fill("#change", "More owls")
    page.click("#send")
    expect(page.locator("#sent")).to_have_text("Thank you.")
    assert only_record()["feedback"] == [
        {"seat": 1, "fun": 5, "length": "right", "change": "More owls", "cards": {"A1": "Too weak"}}
    ]

    result = designkit.playtest("game", bots="random", games=50)
    people, report = result["people"], Path(result["files"][0]).read_text("utf-8")
    assert (people["games"], people["fun"], people["tables"][0]["turns"]) == (1, [5], 5)
    assert people["comments"] == [
        {"name": hostile, "card": None, "text": "More owls"},
        {"name": hostile, "card": "A1", "text": "Too weak"},
    ]
    assert report.count("More owls") == 1
    assert {each["option"]: (each["picks"], each["offers"]) for each in people["picks"]}["D4"] == (1, 1)
    assert "From 1 game at the table" in report and "Too weak" in report and hostile not in report

    page.click("#open-rules")
    expect(page.locator("#rules-summary")).to_have_text("Lay your <i>cards</i> in rows.")
    page.wait_for_function("() => document.querySelector('#pages img')?.naturalWidth > 1000")
    page.keyboard.press("Escape")

    page.click("text=Replay >> visible=true")
    expect(page.locator("#rivals .card .face:not(.back)")).to_have_count(6)
    page.keyboard.press("End")
    expect(page.locator("#question")).to_have_text(f"{hostile} wins")
    expect(page.locator(".chance")).to_have_text(["100%", "0%"])
    page.click("#back")
    expect(page.locator("#question")).to_have_text("Step 4 of 5")
    expect(page.locator("#rivals .card")).to_have_count(2)


def test_a_host_and_a_friend_follow_a_game_from_what_to_show_to_the_roles_at_its_end(table, sit):
    rules = """
        from designkit import Game

        class Picks(Game):
            def turn(self, player):
                self.deal(2)
                for each in self.players:
                    each.coins, each.secret.role = 5, f"spy {each.seat}"
                card = player.choose("Play a card", player.hand)
                player.opponent.choose("Block it?", [None, "block"])
                player.hand.give(card, self.discard)
                self.say("The owl hoots")
                player.opponent.coins -= 3
                player.choose("Stop?", ["stop", "halt"])
                self.end("done", winners=[])

            def score(self, player):
                return 4 + player.seat
    """
    cards = "name,count,points,text\nOwl,4,3,It hoots.\n"
    server = table(write_game({"cards.csv": cards, "game.toml": "players = 2", "rules.py": rules}), people=2)
    host = sit(server.host)
    host.click("#tick-all")
    expect(host.locator("#host")).to_be_hidden()
    host.click("#show-these")
    expect(host.locator("#invitations li")).to_have_count(2)
    page = sit(server.links[0], "Ann", PHONE)
    expect(page.locator("#hand .figure >> visible=true")).to_have_text(["3", "3"])
    expect(page.locator("#own .counter")).to_contain_text(["Score5", "Coins5"], ignore_case=True)

    rival = Seat(server.links[1])
    rival.get("join", {"name": "Ann"})
    page.locator("#hand .lit").first.press("Enter")
    expect(page.locator("#question")).to_have_text("Waiting for the others")
    expect(page.locator("#hint")).to_have_text("You chose Owl.")
    expect(page.locator("#hand .chosen")).to_have_count(1)
    rival.move("pass")
    told = ["You played Owl.", "The owl hoots.", "Ann (2)’s coins 5 → 2"]
    expect(page.locator(".recap, #said")).to_have_text(told)

    page.locator(".answer.lit").first.press("Enter")
    expect(host.locator("#rematch")).to_have_text("Rematch")
    expect(host.locator("#replays li")).to_have_count(1)
    host.click("#reveal")
    expect(page.locator("#rivals")).to_contain_text("spy 2")


@pytest.mark.slow
def test_a_crowded_phone_shows_each_figure_and_names_ones_piles_secrets_and_moves(table, sit):
    rules = """
        from designkit import Game, Pile

        class Crowd(Game):
            def setup(self):
                for each in self.players:
                    each.resources = each.resilience = each.reputation = each.influence = 12
                    each.won, each.secret.role = Pile(self.deck.take(2), face_up=True), "spy"

            def turn(self, player):
                crowned = player.choose("Crown whom?", self.rivals(player))
                self.end("done", winners=[player if crowned.seat == 2 else crowned])
    """
    game = write_game({"cards.csv": "name,count\nOwl,12\n", "game.toml": "players = 6", "rules.py": rules})
    page = sit(table(game, train=50, jobs=1).host, "Ann", PHONE, asks=True)
    expect(page.locator("#mine h3")).to_have_text("Your won pile")
    expect(page.locator("#own .counter").last).to_have_text("Secret rolespy", ignore_case=True)
    expect(page.locator("#rivals .counter")).to_have_count(20)
    expect(page.locator("body")).to_have_class(re.compile("folded"))
    assert page.evaluate("[...rivals.children].every((seat) => seat.scrollWidth <= seat.clientWidth)")

    crowding = page.get_attribute("body", "class")
    page.evaluate("""() => {
      mine.querySelector(".card").animate({ translate: ["0 900px", "0 800px"] }, 60000);
      dispatchEvent(new Event("resize"));
    }""")
    expect(page.locator("#mine .card").first).to_be_visible()  # a card on its way folds nothing
    assert {*page.get_attribute("body", "class").split()} == {*crowding.split()}

    page.click("#answers >> text=Bot 4")
    page.click("#turning summary")
    expect(page.locator("#turning-points")).to_contain_text("Bot 4Crown whom?", timeout=90_000)


SEALED_BID = """
from designkit import Game

class Auction(Game):
    def setup(self):
        pass

    def turn(self, player):
        self.choose_together("Bid", {each: [1, 2, 3] for each in self.players})

    def score(self, player):
        return 0
"""


@pytest.mark.slow
def test_a_phone_is_told_of_a_take_back_and_keeps_no_mark_of_its_sealed_bid(serve, sit, browser):
    Path("auction").mkdir()
    Path("auction/cards.csv").write_text("name,count\nVase,4\n", encoding="utf-8")
    Path("auction/rules.py").write_text(SEALED_BID, encoding="utf-8")
    server = serve("auction", "--people", 2, "--players", 2)
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as context:
        phone = context.new_page()
        phone.goto(server.links[1])
        phone.tap("#join")
        bids = phone.locator(".answer.lit")
        expect(phone.locator("#hint")).to_have_text("You choose in secret.", timeout=30_000)
        bids.nth(1).tap()
        expect(phone.locator("#hint")).to_have_text("You chose 2.", timeout=30_000)
        host = sit(server.host)
        host.click("#take-back")
        expect(phone.locator("#notice")).to_have_text("The host has taken a move back.", timeout=30_000)
        expect(bids).to_have_count(3)
        bids.nth(1).hover()  # as a real phone leaves it after a tap
        colours = bids.evaluate_all("(all) => all.map((each) => getComputedStyle(each).backgroundColor)")
        assert len(set(colours)) == 1
        bids.first.tap()
        expect(phone.locator("#notice")).to_be_hidden(timeout=30_000)
