"""The table, the example of play and the playing time, which come from running the rules."""

import re
import shlex

import pytest
from workbench import run_here, write_game

BLANK_CARDS = {"card.xml.j2": "<card/>", "back.xml.j2": "<card/>"}
# Nothing is shuffled, so the whole game is known: the deck's top is its last row.
RELAY = '''
    from designkit import Game, Pile

    class Relay(Game):
        """Pass cards **along** the line."""

        def setup(self):
            self.river = Pile(self.deck.take(2), face_up=True)
            for player in self.players:
                player.hand.append(self.deck.draw())
                player.coins = 1

        def turn(self, player):
            player.hand.give(player.choose("Play a card", player.hand), self.river)
            player.choose("Name a beast", ["owl"])
            player.hand.append(self.deck.draw())
            player.coins += 2
            if not self.deck:
                self.end("deck ran out", winners=[player])
'''


def relay(template=None, settings="", rules=RELAY):
    return {
        "cards.csv": "name,count,name_es\nEel,2,Anguila\nDog,1,Perro\nCat,1,Gato\nAnt,2,Hormiga\n",
        "game.toml": f'players = 2\nlanguages = ["en", "es"]\n{settings}',
        "rules.py": rules,
        **BLANK_CARDS,
        **({"rulebook.md.j2": template} if template else {}),
    }


def test_the_default_rulebook_tells_the_game_that_was_played(book):
    text = book(relay()).text
    assert "How to play Pass cards along the line." in text
    assert re.search(r"Player 1 Hand Coins: 1 River Deck \(2\) Discard pile Player 2 Hand Coins: 1", text)
    assert (
        "Turn 1 · Player 1 Player 1 plays Cat to the river and names a beast: owl. "
        "Then Player 1 draws Eel from the deck. Player 1’s coins are now 3. "
        "Turn 2 · Player 2 Player 2 plays Dog to the river"
    ) in text
    assert "The game ends: deck ran out. Player 2 wins." in text


def test_the_example_reads_in_spanish(book):
    words = """[words.es]
        river = "río"
        "to the river" = "en el río"
        "Name a beast" = "Di un animal"
        owl = "búho"
    """
    made = book(relay(settings=words), lang="es")
    assert (
        "El Jugador 1 juega Gato en el río, responde búho a «Di un animal» y roba Anguila del mazo."
        in made.text
    )
    [warning] = made.warnings
    assert re.findall(r'"(.*?)"', warning) == ["Pass cards **along** the line.", "coins", "deck ran out"]


def test_start_and_hide(book):
    text = book(relay("{{ example(start=2, turns=1, hide=['coins']) }}")).text
    assert ("Turn 2" in text, "Turn 1" in text, "coins" in text) == (True, False, False)


def test_choices_made_together_are_told_together(book):
    rules = """
        from designkit import Game

        class Bids(Game):
            def setup(self):
                self.deal(1)

            def turn(self, player):
                bids = self.choose_together("Bid", {p: p.hand for p in self.players})
                for p in self.players:
                    p.hand.give(bids[p], self.discard)
                self.end("done", winners=[])
    """
    assert (
        "Turn 1 Bid: Player 1 chooses Ant and Player 2 chooses Ant. "
        "Each player puts a card on the discard pile. The game ends: done. Nobody wins."
    ) in book(relay(rules=rules)).text


def test_the_table_shows_only_what_the_first_player_sees(book):
    files = relay("{{ cover('Eel') }}{{ setup_table() }}") | {
        "card.xml.j2": "<card><text>{{ name }}!</text></card>"
    }
    text = book(files).text
    assert [text.count(f"{name}!") for name in ("Ant", "Cat", "Dog", "Eel")] == [2, 1, 0, 1]


def test_playing_time_is_turns_times_seconds(book):
    text = book(relay("About {{ minutes() }} minutes", "[rulebook]\nseconds_per_turn = 600")).text
    assert "About 20 minutes" in text
    assert "20 min " in text


def test_a_game_that_never_ends_claims_no_playing_time(book):
    rules = RELAY[: RELAY.index("player.hand.give")] + "pass"
    assert " min" not in book(relay(settings="turn_limit = 20", rules=rules)).text


@pytest.mark.slow
def test_a_learner_that_gets_stuck_at_another_table_does_not_lose_the_playing_time(book):
    rules = """
        from designkit import Game

        class Patience(Game):
            def turn(self, player):
                if player.choose("Now?", ["wait", "go"]) == "go":
                    self.end("gone", winners=[player if len(self.players) == 2 else self.next_player])
    """
    settings = "players = [2, 3]\nturn_limit = 60\n[rulebook]\nseconds_per_turn = 600"
    files = relay("About {{ minutes(players=2) }} minutes", rules=rules) | {"game.toml": settings}
    # At three, whoever goes loses, so that learner waits. At two, whoever goes wins.
    assert "About 10 minutes" in book(files).text


def test_rules_that_fail_only_at_a_full_table_still_get_their_rulebook(book):
    made = book(relay() | {"game.toml": "players = [2, 9]", "cards.csv": "name,count\nAnt,9\n"})
    assert "Example of play" in made.text
    assert "With 9 players" in made.warnings[0]


@pytest.mark.parametrize("command", ["rulebook", "build"])
def test_a_bug_in_the_rules_names_its_line_and_the_replay_that_shows_it(command):
    done = run_here(command, write_game(relay(rules=RELAY.replace("coins += 2", "cions += 2"))))
    assert done.returncode == 1 and "rules.py, line 16" in done.stderr
    replayed = run_here(*shlex.split(done.stderr.partition("designkit ")[2]))
    assert "Name a beast" in replayed.stdout and "rules.py, line 16" in replayed.stderr


def test_cards_passed_round_the_table_name_who_gets_them(book):
    rules = """
        from designkit import Game

        class Swap(Game):
            def setup(self):
                self.deal(1)

            def turn(self, player):
                for giver, taker in zip(self.players, self.players[::-1]):
                    giver.hand.give(giver.hand[0], taker.hand)
                self.end("done", winners=[])
    """
    assert "Player 1 gives Ant to Player 2" in book(relay(rules=rules)).text


def test_the_table_shows_only_the_first_players_secrets(book):
    rules = RELAY.replace("player.coins = 1", 'player.secret.role = ["spy", "mole"][player.seat - 1]')
    text = book(relay("{{ setup_table() }}", rules=rules.replace("player.coins += 2", "pass"))).text
    assert "spy" in text and "mole" not in text


def test_the_example_tells_a_roll_of_the_dice(book):
    rules = RELAY.replace("player.coins += 2", "player.coins += self.roll(1)")
    assert "1-sided die shows 1" in book(relay(rules=rules)).text
