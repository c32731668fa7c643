"""The parts of a card that a column can be: the headers that name each, and the designer's own choice."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from designkit.errors import UsageError, suggest
from designkit.options import as_list
from designkit.project.model import CardList, Reading, column_key
from designkit.project.reader.guessing.header_names import words

# A rank or a value is printed where a cost would be, but only these are paid.
PRICES = (
    "cost mana_cost mana energy_cost casting_cost play_cost price coste costo custo coût kosten koszt prix"
    " precio preço prezzo preis prijs cena kostnad hinta költség maliyet стоимость цена вартість κόστος 费用"
    " 費用 消耗 花费 法力 コスト 비용 코스트 تكلفة التكلفة עלות מחיר लागत कीमत ราคา"
)
# The earlier in its line, the surer.
ROLES = {
    "title": "",  # the column of names, unless another is chosen
    "back": "back card_back back_image back_art image_back backside back_side reverse verso dos dorso"
    " reverso retro rückseite rewers achterkant рубашка 卡背 背面 裏面 뒷면",
    "art": "art front_image front_art image artwork picture illustration img pic photo portrait front face"
    " icon symbol imagen imagem ilustración immagine bild obraz obrazek grafika afbeelding kép картинка"
    " изображение арт 图片 圖片 插图 卡图 画像 イラスト 이미지 صورة الصورة תמונה चित्र รูป",
    "colour": "colour color couleur farbe colore cor kolor kleur färg szín barva цвет колір 颜色 顏色 色"
    " 색상 لون اللون צבע रंग สี",
    "cost": f"{PRICES} rank value valor valeur wert valore wartość waarde значение 点数",
    "type": "type type_line types kind category class tipo typ soort típus rodzaj catégorie categoría"
    " kategorie kategoria tür тип вид τύπος 类型 類型 类别 種類 種別 タイプ 종류 유형 타입 نوع النوع סוג"
    " प्रकार ประเภท suit faction race",
    "flavour": "flavour flavor quote lore fluff story ambientación ambiance citation cita zitat cytat"
    " цитата 背景 背景故事 风味 フレーバー フレーバーテキスト quip tagline motto joke",
    "text": "text rules rule oracle effect effects ability abilities body description desc action"
    " instructions question prompt content texto texte testo tekst szöveg efecto efeito effet effekt"
    " effetto efekt habilidad habilidade capacité pouvoir fähigkeit regeln regeltext descripción descrição"
    " descrizione beschreibung beschrijving opis popis leírás açıklama текст эффект описание опис κείμενο"
    " περιγραφή 效果 效果描述 描述 说明 說明 能力 技能 文本 効果 テキスト 説明 효과 설명 능력 نص النص"
    " التأثير الوصف טקסט אפקט תיאור पाठ प्रभाव विवरण ข้อความ คำอธิบาย",
    "code": "id number no nr num lp code index serial collector_number uid номер 编号 編號 序号 番号 번호",
}
# Columns that sort cards into sides. One gives the colours where no column names them.
FACTIONS = (
    "faction suit element clan house tribe guild team side school aspect affinity nation domain facción"
    " facção fazione fraktion frakcja palo naipe seme фракция масть 阵营 陣營 势力 勢力 属性 花色 진영 속성"
    " deck"
)
HIDE, SHOW = "hide", "show"  # in place of a role: leave a column off the card, or print it with its label

_FILLER = re.compile(
    r"^(card|main|rules|game|carta|carte|karten?)_"
    r"|_(text|file|file_name|filename|name|path|link|url|src|karty|de_carta|de_carte)$"
    r"|^(卡牌|卡片|カード)"
)
_JOINED = re.compile(r"^(card|rules?|game|main)(?=[a-z]{2})|(?<=[a-z]{3})(text|file|path|url)$")


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """`FlavorText` and `Flavor text` are `flavor_text`; `Coût` is `cout`."""
    return "_".join(words(header))


@lru_cache(maxsize=4096)
def _keys(header: str) -> set[str]:
    key = header_key(re.sub(r"\(.*\)", "", header)) or header_key(header)
    return {key, _FILLER.sub("", key), _JOINED.sub("", key, count=1), _JOINED.sub("", key)}


def headers_named(names: str, headers: Sequence[str]) -> list[str]:
    """The headers that are among these names, the surest first."""
    wanted = list(map(header_key, names.split()))
    places = {
        header: min((wanted.index(key), key != header_key(header)) for key in found)
        for header in headers
        if (found := _keys(header).intersection(wanted))
    }
    return sorted(places, key=places.__getitem__)


def parse_role(text: str) -> tuple[str, str]:
    """`cost=Mana`, as `--role` takes it."""
    role, equals, column = text.partition("=")
    role = {"color": "colour", "flavor": "flavour"}.get(role.strip().lower(), role.strip().lower())
    if not equals:
        remedy = 'Write it like --role cost=Mana, or --role "hide=Design notes".'
        raise UsageError(f"'{text}' does not say which column is what.", "--role", remedy)
    if role not in (*ROLES, HIDE, SHOW):
        raise UsageError(f"A column cannot be '{role}'.", "--role", suggest(role, [*ROLES, HIDE, SHOW]))
    return role, column.strip()


def role_flags(flags: Reading) -> list[tuple[str, str]]:
    return list(map(parse_role, as_list(flags.role)))


def role_pairs(table: Mapping[str, object]) -> list[tuple[str, str]]:
    """`[cards.roles]` as pairs of a role and a column."""
    return [
        parse_role(f"{role}={column or ''}")
        for role, given in table.items()
        for column in (given if isinstance(given, list) else [given])
    ]


def find_header(cards: CardList, column: str) -> str | None:
    """A column by its header, in any case."""
    by_key = {column_key(header): header for header in reversed(cards.headers) if column_key(header)}
    return column if column in cards.headers else by_key.get(column_key(column))


def with_roles(cards: CardList, pairs: Iterable[tuple[str, str]]) -> CardList:
    """The list with the roles chosen for its columns. A later choice overrules an earlier one."""
    roles, printed = dict(cards.roles), dict(cards.printed)
    for role, column in pairs:
        if header := find_header(cards, column):
            roles = {other: each for other, each in roles.items() if each != header}
            printed.pop(header, None)
            if role in ROLES:
                roles[role] = header
            else:
                printed[header] = role == SHOW
        elif role in ROLES and column.lower() in ("", "none"):
            roles[role] = ""
    return replace(cards, roles=roles, printed=printed)


def unknown_columns(lists: Sequence[CardList], pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """For each chosen column that no list has: the cause, and a remedy."""
    headers = [header for cards in lists for header in cards.headers]
    return [
        (f"There is no column '{column}'.", suggest(column, headers))
        for _, column in pairs
        if column.lower() not in ("", "none") and not any(find_header(cards, column) for cards in lists)
    ]
