"""What designers call their columns, in the main European languages and a few more."""

import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+|#")
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z][a-z])")
_PLAIN = str.maketrans({"ł": "l", "ø": "o", "ı": "i", "đ": "d", "æ": "ae"})


@lru_cache(maxsize=4096)
def words(header: str) -> tuple[str, ...]:
    """`numCards`, `Ilość w talii` and `@count` as plain lower-case words."""
    spaced = _CAMEL.sub(" ", header[:80]).casefold().replace("#", " # ")
    if spaced.isascii():
        return tuple(_WORD.findall(spaced))
    letters = unicodedata.normalize("NFKD", spaced.translate(_PLAIN))
    return tuple(_WORD.findall("".join(c for c in letters if unicodedata.category(c)[0] != "M")))


def word_set(text: str) -> frozenset[str]:
    return frozenset(words(word)[0] for word in text.split())


_NAME = word_set("""
    name names cardname nom nombre nome naam navn namn nimi nafn nazwa imię název jméno názov meno
    név megnevezés nume denumire ime naziv isim adı ad pavadinimas nosaukums kartenname kaartnaam
    kortnamn kortnavn bezeichnung название имя наименование назва име όνομα ονομασία 名前 名称 名稱 カード名
    이름 牌名 卡名 名字 卡牌名 卡牌名称 卡牌名稱 卡片名称 卡片名稱 카드명 اسم الاسم שם नाम ชื่อ tên nama
""")
_TITLE = word_set("""
    title cardtitle titre título titolo titel tittel tytuł cím otsikko titlu naslov başlık заголовок
    τίτλος 标题 標題 タイトル 제목 عنوان العنوان כותרת शीर्षक
""")
_CARD = word_set("card carte carta karte kaart kort kortti karta kártya lap kart карта κάρτα")
_CARDS = word_set("cards cartes cartas karten kaarten karty karet kortit карт карты καρτών cărți")
_COUNT = word_set("""
    count counts cardcount qty qnt qnty quant quantity quantities copies numcards numcopies
    duplication duplicates dupes multiplicity quantité qté exemplaires cantidad cant copias
    ejemplares quantidade qtd qtde quantità qtà copie anzahl anz stückzahl stueckzahl stück kopien
    exemplare kartenanzahl aantal exemplaren antal antall määrä lukumäärä kpl ilość kopii kopie
    sztuk szt počet množství množstvo darab darabszám db mennyiség példány cantitate bucăți količina
    adet kiekis skaits daudzums kogus количество кол колво кількість брой ποσότητα πλήθος αντίτυπα
    枚数 数量 數量 张数 張數 份数 수량 매수 كمية الكمية כמות עותקים मात्रा จำนวน
""")
# These mean a count unless a plainer word stands beside them.
_AMOUNT = word_set("""
    amount amt copy repeat repeats repetition repetitions frequency freq occurrences instances times
    multiplier menge hoeveelheid unidades miktar liczba
""")
# As often a card's rank or serial number as its count.
_NUMBER = word_set("number num no nr nb nbr n # nombre número numero nummer zahl număr broj szám число")
_DECK = word_set("""
    deck decks pack mazo baraja baralho mazzo paquet jeu stapel talii balíčku pakliban колоде print
    box
""")
_FILLER = (
    _CARD
    | _CARDS
    | _DECK
    | word_set("""
    of the in per to total game initial starting base needed printed physical each main s de du des
    la le d dans en el del da do di della nel no im der pro van w v в во kortin
""")
)
_COUNT_WORDS = _COUNT | _AMOUNT | _NUMBER | _FILLER | {"how", "many"}
_NAME_FILLER = _FILLER | word_set("display full english es fr it pl pt nl")
_SUIT = word_set("suit suits colour color rank couleur farbe palo seme naipe kleur kolor szín")
_OTHER = _SUIT | word_set("""
    id type kind category class faction set rarity cost price value points vp power attack defense
    defence health strength level text rules effect ability description flavor flavour notes image
    art picture icon template back tags texte effet coût valeur typ kosten wert effekt beschreibung
    bild tipo coste costo custo valor valore texto testo efecto effetto efeito descripción
    descrizione descrição imagen immagine imagem tekst koszt efekt opis típus szöveg leírás тип
    текст описание стоимость 费用 費用 效果 描述 类型 類型 効果 コスト 種類 효과 비용
""")
_TOTAL = word_set("""
    total totals subtotal sum totaal totale totales totaux totalt somme suma soma somma summe summa
    gesamt gesamtsumme insgesamt zwischensumme razem łącznie celkem spolu összesen yhteensä ukupno
    toplam итого всего σύνολο 合計 average
""")
_NOT_THE_CARD = word_set("file image art icon artist author set deck template font back faction type")
_SERIAL = word_set("id lp index row serial sorszám")
_VALUE = word_set("value rank power strength attack points vp cost valeur wert valor valore")
_BOOKKEEPING = (
    _SERIAL
    | _NUMBER
    | word_set("""
    code uid uuid key slot collector set expansion edition series pack rarity rare version status done
    artist illustrator author designer copyright template layout frame back sheet page lang language
    rareté seltenheit rareza rzadkość редкость 稀有度 编号
""")
)
_DATA_TYPES = word_set("string str text int integer uint long float double number bool boolean enum list")


@lru_cache(maxsize=4096)
def name_rank(header: str) -> int:
    """How surely a header means the card's name; 0 for not at all."""
    said = set(words(header))
    if said & _CARDS and "nombre" in said:
        return 0  # French for "number of cards"
    for rank, known in ((6, _NAME), (4, _TITLE)):
        if said & known and said <= known | _NAME_FILLER:
            return rank - bool(said - known - _CARD)
    is_qualified = len(said) == 2 and words(header)[-1] == "name" and not said & _NOT_THE_CARD  # Spell name
    return 1 if is_qualified or (said and said <= _CARD) else 0


@lru_cache(maxsize=4096)
def count_rank(header: str) -> int:
    """How surely a header means the number of copies; 0 for not at all."""
    said = set(words(re.sub(r"\(\D*\)", "", header) if "(" in header else header) or words(header))
    if not said <= _COUNT_WORDS:
        return 0
    if said & _COUNT:
        return 2 if "total" in said else 3
    in_deck = said & _DECK and said & {"in", "per", "to", "im", "w", "en"}
    return 1 if said & _AMOUNT or "many" in said or in_deck or (said & _NUMBER and said & _CARDS) else 0


def may_be_count(header: str) -> bool:
    """`Number`, `#` and `Cards` are a count in some lists and something else in others."""
    said = words(header)
    return len(said) == 1 and "+" not in header and said[0] in _NUMBER | _CARD | _CARDS | {"total"}


def is_number_header(header: str) -> bool:
    """Of those, the ones that are seldom a figure on the card, as `Cards` (to draw) or `Total` may be."""
    return may_be_count(header) and words(header)[0] in _NUMBER


def is_french_count(header: str) -> bool:
    return words(header) in (("nombre",), ("nb",), ("nbr",))


def mentions_count(header: str) -> bool:
    """`Count (2 players)` and `Starter qty`, but not `Coin count`, which counts something else."""
    return not _COUNT.isdisjoint(words(header)) and words(header)[-1] != "count"


def value_rank(header: str) -> int:
    """How well a column of numbers would say what a card is worth; 0 for a serial number."""
    said = set(words(header))
    return 0 if said & _SERIAL or may_be_count(header) else 2 if said & _VALUE else 1


def is_bookkeeping(header: str) -> bool:
    """A serial number, a set, a rarity: what is filled in before a card is designed."""
    said = set(words(header))
    return bool(said & _BOOKKEEPING) and said <= _BOOKKEEPING | _CARD | _NAME


def names_deck(header: str) -> bool:
    """`Question cards`, `Event deck`."""
    said = words(header)
    return len(said) > 1 and (said[-1] in _CARD | {"deck", "pile"} or not _CARDS.isdisjoint(said))


def is_suit(header: str) -> bool:
    return not _SUIT.isdisjoint(words(header))


def is_key_header(cell: str) -> bool:
    return len(cell) < 40 and bool(name_rank(cell) or count_rank(cell))


def is_usual_header(cell: str) -> bool:
    if not 0 < len(cell) < 40:
        return False
    said = set(words(cell))
    return is_key_header(cell) or may_be_count(cell) or (bool(said & _OTHER) and said <= _OTHER | _CARD)


def is_total(cell: str) -> bool:
    if len(cell) > 40:
        return False
    said = {word for word in words(cell) if not word.isdecimal()}
    beside_it = _FILLER | _COUNT | _NUMBER | {"grand", "sub", "all", "size"}
    return bool(said & _TOTAL) and said <= _TOTAL | beside_it


def may_be_name(total: str) -> bool:
    """A word for a total that some game could have on a card."""
    return words(total) in (("sum",), ("soma",), ("suma",), ("summa",), ("somme",), ("average",))


def is_data_type(cell: str) -> bool:
    return cell.lower().removesuffix("[]") in _DATA_TYPES
