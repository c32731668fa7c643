"""`--to tgc`: images for The Game Crafter."""

from collections.abc import Iterator

from designkit.printing.exports.images import image_files
from designkit.printing.exports.job import ExportJob, File
from designkit.printing.exports.shops.game_crafter_sizes import SHOP


def files(job: ExportJob) -> Iterator[File]:
    return image_files(job, SHOP.draw_sides(job.warnings))
