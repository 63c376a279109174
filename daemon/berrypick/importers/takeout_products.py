"""Identifies the Google products whose activity is imported: Search, YouTube and Chrome.

Assistant, Discover and others also link to result pages, so a URL does not identify a search.
"""

import re
from functools import lru_cache

from berrypick.importers.takeout_records import ActivityRecord
from berrypick.text.terms import casefold_text

# Translations of the product name "Search", without "Google".
_SEARCH_NAMES_TEXT = """
search, soek, axtarış, penelusuran, carian, cerca, vyhledávání, vyhľadávanie, søgning, søk, sök,
sökning, suche, otsing, búsqueda, buscador, busca, bilaketa, paghahanap, hanapin, maghanap,
recherche, pretraživanje, pretraga, usesho, sesha, leit, ricerca, tafuta, utafutaji, meklēšana,
paieška, keresés, kereső, zoeken, qidiruv, wyszukiwarka, wyszukiwanie, szukaj, pesquisa, căutare,
căutarea, kërko, kërkimi, iskanje, haku, tìm kiếm, arama, chwilio, cuardach, αναζήτηση, пошук,
търсене, издөө, іздеу, пребарување, хайлт, поиск, претрага, որոնում, ძიება, חיפוש, تلاش, بحث,
البحث, جستجو, جستجوی, ፍለጋ, खोज, शोध, सर्च, সার্চ, অনুসন্ধান, ਖੋਜ, શોધ, தேடல், శోధన, ಹುಡುಕಾಟ, തിരയൽ,
සෙවීම, ค้นหา, การค้นหา, ຊອກຫາ, ရှာဖွေမှု, ស្វែងរក, 검색, 検索, 搜索, 搜尋
"""
_SUPPORTED_NAMES = {casefold_text(name) for name in _SEARCH_NAMES_TEXT.split(",")} | {"chrome"}
_BRAND = re.compile(r"(?:\b(?:de|do|da|di|na) )?-?google-?")


@lru_cache(maxsize=256)
def _is_supported(name: str) -> bool:
    return (
        name.startswith("YouTube")
        or _BRAND.sub("", casefold_text(name)).strip() in _SUPPORTED_NAMES
    )


def get_unsupported_product(record: ActivityRecord) -> str | None:
    """Return the product's name, or None if `record` is supported or names no product."""
    if record.header and _is_supported(record.header):
        return None
    # The header of a visit can be the site's name, and only `products` says where it was made.
    names = record.products or [record.header or ""]
    return next((name for name in names if name and not _is_supported(name)), None)
