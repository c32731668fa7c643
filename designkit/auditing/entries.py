"""A card's entry in the audit: what it did, when it was offered, and a moment that shows it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from designkit.auditing.accounts import Account, Accounts, Remark, asked, distinct
from designkit.auditing.cells import number_lines
from designkit.auditing.conduct import Conduct, payment
from designkit.auditing.deeds import YOU, Deed, ledger
from designkit.auditing.evidence import causes, examples
from designkit.auditing.explaining import mask, span
from designkit.auditing.problems import FEWEST_SEEN
from designkit.auditing.reach import extremes, short_decks, targets
from designkit.auditing.seen import Play, Probe, Seen
from designkit.auditing.wording import MOST_AMOUNTS, DeedLine, DeedWording, limit, listed, times
from designkit.auditing.worth import copies, counted
from designkit.simulation.logs.transcript import Transcript

MOST_LINES = 9
MANY_PROBES = 10  # among so many, what differed only once came about by the way
MOST_TOLD = 14  # lines of a game
SHARED = 0.5  # of its plays, for a deed that is not the card's own to be shown


@dataclass(frozen=True)
class Section:
    title: str
    count: str  # what the shares are of
    lines: Sequence[DeedLine]
    prefix: str = ""  # for a line that stands without its title


@dataclass(frozen=True)
class Moment:
    title: str
    lines: Sequence[str]


class Entries:
    def __init__(
        self, cards: Sequence[Conduct], seen: Seen, wording: DeedWording, transcript: Transcript
    ) -> None:
        self.cards, self.seen, self.wording, self.transcript = cards, seen, wording, transcript

    def sections(self, accounts: Accounts) -> Iterator[Section]:
        card, by_kind = accounts.card, {each.kind: each for each in accounts.all}
        for account in accounts.all:
            title, count = account.title, len(account.all_plays or account.outcomes)
            prefix = "" if title == "When played" else f"{title[:1].lower()}{title[1:]}: "
            if account.kind == "plays":
                yield from self._played(accounts, account, prefix)
            elif account.kind == "added":
                yield Section(title, times(count), self._explained(account, "it adds nothing"), prefix)
        yield from self._probed(card, by_kind.get("probes"))
        lines, count = causes(accounts)
        if lines:
            yield Section("When it worked", times(count), lines, "it worked as ")
        if worth := by_kind.get("worth"):
            count_of = f"for {times(len(worth.outcomes), 'player')}, with any bonus from other cards"
            yield Section(worth.title, count_of, self._worth(card, worth), "at the end, ")
        for occasion in dict.fromkeys(play.occasion for play in card.uses if not card.plays):
            plays = [play for play in card.uses if play.occasion == occasion]
            if at := occasion and asked(occasion):
                yield from self._played(
                    accounts, accounts.of_plays(f"When chosen at {at}", plays), f"at {at}: "
                )
        if lines := list(number_lines(card, self.cards, self.wording)):
            yield Section("What its numbers do", "for each 1 more", lines, "1 more ")

    def _explained(self, account: Account, nothing: str) -> list[DeedLine]:
        """Each share is of all its plays, since a card may be aimed and then cancelled."""
        samples = [*account.outcomes, *(play.own for play in account.all_plays if play.was_stopped)]
        every = self.wording.lines(samples, account.rules if account.varies else None)
        lines = _first(every)
        idle = mask(not any(deed.is_effect for deed in each) for each in account.outcomes)
        if idle and nothing:
            rule = account.rules.roughly_when(idle) if account.varies else ""
            is_told = len(every) == 1 and lines[0].rule.startswith("when")
            share = idle.bit_count() / len(samples)
            lines.append(DeedLine(nothing, share, "otherwise" if is_told else rule))
        return lines

    def _probed(self, card: Conduct, account: Account | None) -> Iterator[Section]:
        """Unless that is told already. The shares are of the turns that it changed."""
        probes = card.telling or [probe for probe in card.seen.probes if probe.deeds and not card.acts]
        told = {
            entry.thing
            for play in card.plays
            if not play.occasion or play.is_together
            for entry in ledger(play.own)
        }
        things = {deed.thing for probe in probes for deed in probe.deeds if deed.kind != "score"}
        if not probes or ((told or card.seen.added) and things <= told):
            return
        moves = (deed for play in card.plays if not play.occasion for deed in play.own if deed.kind == "move")
        if any(deed.thing == deed.to_thing and "deck" in deed.thing for deed in moves):
            return  # it changes what is drawn, so the differences may be the work of other cards
        count, lines = len(probes), _first(self.wording.lines([distinct(probe.deeds) for probe in probes]))
        # Where its own deed is mixed with what that led to, a rule would seem to limit the deed.
        if account and account.varies and not things & told:
            changed, lines = mask(account.outcomes), self._explained(account, "")
            count = changed.bit_count()
            lines = [replace(line, share=line.share * len(account.outcomes) / count) for line in lines]
            if (rule := account.rules.roughly_when(changed)) and all(rule != line.rule for line in lines):
                lines.insert(0, DeedLine("it makes a difference", 1, rule))
        lines = [line for line in lines if count < MANY_PROBES or round(line.share * count) > 1] or lines
        title, count_of = (
            "Compared with the same turn without its text",
            f"{times(count, 'turn')} that it changed",
        )
        if not card.telling:
            title = "Compared with the same turn without its text or its type"
        elif card.namers:
            title = "Compared with the same turn if it had another name"
            count_of += f", perhaps by way of {listed(card.namers, 3, 'or')}"
        yield Section(title, count_of, lines, "with it, ")

    def _worth(self, card: Conduct, account: Account) -> list[DeedLine]:
        """By the number of copies, unless something else tells more."""
        worths = counted(card.seen.worths)
        points = {
            n: sorted({w.points for w in worths if w.copies == n}) for n in sorted({w.copies for w in worths})
        }
        if not account.varies or any(len(each) > 1 for each in points.values()):
            lines = self._explained(account, "it adds nothing")
            if not account.varies or any(line.rule.startswith(("when", "that")) for line in lines):
                return lines
        lines = []
        for count, seen in points.items():
            few = listed([span(each, each) for each in seen], link="or")
            told = few if len(seen) <= MOST_AMOUNTS else span(seen[0], seen[-1])
            share = sum(worth.copies == count for worth in worths) / len(worths)
            lines.append(DeedLine(f"{copies(count)}: {told}", share))
        return lines

    def remarks(self, accounts: Accounts) -> Iterator[Remark]:
        """Its targets, and what happened at the edges."""
        yield from examples(accounts)
        menus = {occasion.question for occasion in self.seen.playing | self.seen.reacting}
        for account in accounts.all:
            if account.title.startswith("When chosen") and len(accounts.all) > 1:
                continue
            if count := sum(play.is_for_another for play in account.all_plays):
                share = f"{count} of {times(len(account.all_plays))}"
                text = f"“you” was not the player who had the card, but another ({share})"
                yield Remark("note", f"{account.title}, {text}.")
            yield from (Remark("note", each) for each in targets(accounts, account, menus))
            yield from extremes(accounts, account, self._starts, self._capped)
            for deck, text, is_refilled in short_decks(accounts, account):
                if is_refilled or deck not in self._shuffled:
                    yield Remark("note", text)
                else:
                    yield Remark("doubt", f"does not refill the {deck}, though other draws do. {text}")

    @cached_property
    def _starts(self) -> dict[str, float]:
        starts: dict[str, float] = {}
        for place, value in (each for table in self.seen.set_ups for each in table.values.items()):
            if isinstance(value, int | float) and not place.on:
                name = self.transcript.name(place)
                starts[name] = max(value, starts.get(name, value))
        return starts

    @cached_property
    def _capped(self) -> set[str]:
        """The figures that some card stops at a limit."""
        gains: defaultdict[tuple[int, str], list[Deed]] = defaultdict(list)
        for play in (play for card in self.cards for play in card.plays):
            for deed in (deed for deed in play.own if deed.kind == "figure" and deed.amount > 0):
                gains[play.design, deed.thing].append(deed)
        return {name for (_, name), deeds in gains.items() if limit(deeds)}

    @cached_property
    def _shuffled(self) -> set[str]:
        turns = [*self.seen.steps, *(play.own for card in self.cards for play in card.plays)]
        return {deed.thing for each in turns for deed in each if deed.kind == "shuffle"}

    def _played(self, accounts: Accounts, account: Account, prefix: str) -> Iterator[Section]:
        """Only its own code, or an experiment, shows that a deed is the card's. The rest just followed."""
        card, plays = accounts.card, account.all_plays
        costs, payments = self._costs(accounts, plays)
        own, inferred = self._own(card, account)
        by_number, shared = self._followed(card, plays, payments)
        lines, later = [*costs, *own, *self._answers(plays), *by_number], [*inferred, *shared]
        if by_number or later:
            lines = [
                replace(line, what=line.what.replace("nothing comes", "nothing else comes")) for line in lines
            ]
        count = times(len(plays), "play" if plays[0].occasion else "time")
        if lines := lines + self.wording.lines(_journeys(plays)):
            yield Section(account.title, count, lines, prefix)
        if later:
            title = f"{'In that turn' if lines else account.title}, by rules that are not its alone"
            yield Section(title, count, later, f"{prefix}by shared rules, ")

    def _costs(self, accounts: Accounts, plays: Sequence[Play]) -> tuple[list[DeedLine], list[list[Deed]]]:
        """With what was paid in each play."""
        cost, currency, rule = accounts.card.printed.cost, accounts.currency, "in place of that cost"
        paid = [payment(play, cost) for play in plays]
        if not any(paid):
            return [], paid
        instead = [_paid_instead(play, cost, currency) for play in plays]
        lines = [DeedLine(f"its cost: {line.what}", line.share) for line in self.wording.lines(paid)]
        amounts = [[replace(deed, level=None) for deed in each] for each in instead]  # a discount is no limit
        lines += [replace(line, rule=rule) for line in self.wording.lines(amounts)]
        if currency and (free := sum(_is_free(play, cost, currency) for play in plays)):
            lines.append(DeedLine(f"you pay no {currency}", free / len(plays), rule))
        return lines, [printed or other for printed, other in zip(paid, instead, strict=True)]

    def _own(self, card: Conduct, account: Account) -> tuple[list[DeedLine], list[DeedLine]]:
        """What is surely its doing, and what was only inferred to be."""
        plays, proven = account.all_plays, _proven(card)
        acted = sum(play.acted for play in plays)
        is_placed = any(
            play.acted and not any(deed.is_effect for deed in deeds)
            for play, deeds in zip(account.plays, account.outcomes, strict=True)
        )
        lines = self._explained(
            account, "nothing comes of it" * bool(acted and card.seen.runs and not is_placed)
        )
        is_own = not card.is_inferred or all(
            any(_spot(entry) in proven for entry in ledger([deed]))
            for play in plays
            for deed in play.own
            if deed.kind in ("move", "figure")
        )
        return (lines, []) if is_own else ([], lines * (acted >= SHARED * len(plays)))

    def _answers(self, plays: Sequence[Play]) -> Iterator[DeedLine]:
        answers = Counter(answer for play in plays for answer in set(play.answered_by))
        for at, count in answers.most_common(2):
            yield DeedLine(f"it is answered with {self._names([at])}", count / len(plays))
        if plays[0].answers is not None:
            answered = [p for each in self.cards for p in each.plays if plays[0].design in p.answered_by]
            if stopped := sum(play.was_stopped for play in answered):
                yield DeedLine("the card that it answers comes to nothing", stopped / len(answered))

    def _followed(
        self, card: Conduct, plays: Sequence[Play], payments: Sequence[Sequence[Deed]]
    ) -> tuple[list[DeedLine], list[DeedLine]]:
        """What shared code usually did next: because of the card's numbers, and otherwise."""
        if any(play.is_together for play in plays):
            return [], []
        is_scored = any(play.acted for play in plays) or card.seen.added or counted(card.seen.worths)
        kinds = ("figure", "move") if is_scored else ("figure", "move", "score")
        rest = [
            distinct([deed for deed in play.rest if deed.kind in kinds and deed not in paid])
            for play, paid in zip(plays, payments, strict=True)
        ]
        counts, proven = Counter(shape for each in rest for shape in {d.shape for d in each}), _proven(card)
        usual = {shape for shape, count in counts.items() if count >= max(FEWEST_SEEN, SHARED * len(plays))}
        by_number = {shape for shape in usual if shape.kind == "figure" and _spot(shape) in proven}
        by_number -= {deed.shape for play in plays for deed in play.own}

        def lines(shapes: set[Deed]) -> list[DeedLine]:
            return self.wording.lines([[deed for deed in each if deed.shape in shapes] for each in rest])

        return lines(by_number), lines(usual - by_number - card.routine)

    def offers(self, accounts: Accounts) -> Iterator[str]:
        card, seen = accounts.card, accounts.card.seen
        answering = {play.occasion for play in card.plays if play.answers is not None}
        played = {play.occasion for play in card.plays}
        offers = [
            each for each in seen.offered.most_common() if each[0] in played
        ] or seen.offered.most_common(2)
        for occasion, offered in offers[:2]:
            held, in_hand = seen.held_at[occasion.question], seen.offered_in_hand[occasion]
            text = f"Offered at {asked(occasion)} {times(offered)}"
            if in_hand and held > in_hand and occasion not in answering:
                text += f"; held but not offered {times(held - in_hand)}"
            yield text + "."
        for chances in seen.chances.values() if not (answering or card.printed.is_trusted) else ():
            if len({is_offered for _, is_offered in chances}) > 1:
                rules = accounts.learn_offers([moment for moment, _ in chances])
                rule = rules.roughly_when(mask(is_offered for _, is_offered in chances))
                if rule.startswith(("when", "only")):
                    rule = rule.removeprefix("only ")
                    yield f"At {len(chances)} moments that were examined, it was offered only {rule}."
        rivals, own = (
            sorted({at for at, mine in seen.offered_during if mine == is_own}) for is_own in (False, True)
        )
        if rivals:
            yield f"Offered when a rival plays {self._names(rivals)}."
        if rivals and not own:
            yield "Never offered during its holder’s own plays."
        if own:
            yield f"Offered when its holder plays {self._names(own)}."
        if own and (denied := [at for at in rivals if at not in own and seen.held_during[at]]):
            count = times(sum(seen.held_during[at] for at in denied))
            yield f"Never offered when its holder plays {self._names(denied)}, though held then {count}."
        if seen.held_turns and not seen.was_option:
            yield f"In a hand for {times(seen.held_turns, 'turn')}, and never among a question’s options."

    def moment(self, card: Conduct) -> Moment | None:
        """One of the most usual kind."""
        if plays := [play for play in card.unhindered if play.acted or not (card.acts or card.telling)]:
            plays = [play for play in plays if not play.is_set_off] or plays
            kinds = Counter(_kind(play.own) for play in plays)
            return self.played(max(plays, key=lambda play: (kinds[_kind(play.own)], -len(play.events))))
        kinds = Counter(_kind(probe.deeds) for probe in card.telling)
        return self.probed(max(card.telling, key=lambda probe: kinds[_kind(probe.deeds)])) if kinds else None

    def played(self, play: Play) -> Moment:
        lines = [line[2:] for line in self.transcript.excerpt(play.events, play.turn_of)]
        lines = lines if len(lines) <= MOST_TOLD else [*lines[: MOST_TOLD - 1], "…"]
        return Moment(f"Turn {play.turn}, seat {play.turn_of}", lines)

    def probed(self, probe: Probe) -> Moment:
        lines = [f"    {self.wording.deed(deed)}" for deed in distinct(probe.deeds)]
        why = f"the last point of its {probe.column}" if probe.column else "it"
        opening = f"Seat {probe.seat} (“you”) has {self._names([probe.design])}. Because of {why}:"
        return Moment(f"Turn {probe.turn}", [opening, *lines[:MOST_TOLD]])

    def _names(self, designs: Sequence[int]) -> str:
        return listed(list(dict.fromkeys(self.cards[at].printed.name for at in designs)), 8, "or")


def _journeys(plays: Sequence[Play]) -> list[list[Deed]]:
    """Where the card itself went. Only its first move counts if the turn at times takes it further."""
    whole = [play for play in plays if all(deed.kind != "end" for deed in play.own)]
    is_alike = len(whole) >= FEWEST_SEEN and len({play.journey for play in whole}) == 1
    ends = (play.journey if is_alike else play.first_move for play in whole)
    return [[replace(end, on="this card", who=None, thing="")] if end else [] for end in ends]


def _paid_instead(play: Play, cost: float | None, currency: str) -> list[Deed]:
    """What its player lost where they did not pay the printed cost, as with a discount."""
    if payment(play, cost) or play.is_together:
        return []
    return [d for d in play.rest if (d.kind, d.who, d.thing) == ("figure", YOU, currency) and d.amount < 0]


def _is_free(play: Play, cost: float | None, currency: str) -> bool:
    losses = (d for d in (*play.own, *play.rest) if (d.who, d.thing) == (YOU, currency) and d.amount < 0)
    return not (play.is_together or payment(play, cost) or any(losses))


def _spot(deed: Deed) -> tuple[object, ...]:
    return deed.shape.who, deed.thing, deed.amount > 0


def _proven(card: Conduct) -> set[tuple[object, ...]]:
    """The gains and losses that a turn lacked without the card, or with one of its numbers 1 less."""
    probes = [*card.telling, *(each for each in card.seen.cell_probes if each.column != card.printed.price)]
    return {_spot(deed) for probe in probes for deed in probe.deeds}


def _kind(deeds: Sequence[Deed]) -> frozenset[tuple[Deed, float]]:
    return frozenset((deed.shape, deed.amount) for deed in deeds)


def _first(lines: Sequence[DeedLine]) -> list[DeedLine]:
    """The commonest, in their order."""
    kept = sorted(lines, key=lambda line: -line.share)[:MOST_LINES]
    return [line for line in lines if line in kept]
