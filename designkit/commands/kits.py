from typing import Annotated

from designkit.commands.shared.declaration import Output, command
from designkit.options import Flag
from designkit.results import KitsResult


@command("kits", "kits duel")
def list_kits(
    kit: Annotated[str | None, Flag("Show this kit's options, columns and phrases.", "KIT")] = None,
) -> Output[KitsResult]:
    """List the ready-made rules, which play a card's text with no Python."""
    from designkit.kits.reference import describe_kit
    from designkit.project.kits import KITS, kit_named
    from designkit.reports.kits import kit_summary, kits_summary

    kits = [describe_kit(name) for name in ([kit_named(kit)] if kit else KITS)]
    return Output({"kits": kits}, lambda: kit_summary(kits[0]) if kit else kits_summary(kits))
