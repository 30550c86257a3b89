"""The words that the lexicon knows, by language. A document's language is not known, so all count.

Each field is a list of words in small letters, parted by spaces. A heading of several words is
written without its spaces. To teach every stage a language, add it here.
"""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Language:
    connectives: str = ""  # no sentence or cell ends in one
    conjunctions: str = ""  # after one, "pre-" keeps its hyphen and its space
    abbreviations: str = ""  # their full stop ends no sentence
    figures: str = ""  # these begin a caption, before a number
    tables: str = ""
    examples: str = ""
    sources: str = ""  # these begin the note under a table, before a colon
    continued: str = ""  # these end the caption of a table's later part
    in_units: str = ""  # "in millions of dollars", over a table
    magnitudes: str = ""
    currencies: str = ""
    page: str = ""  # "page 3 of 10"
    out_of: str = ""
    months: str = ""  # their first three letters
    chapters: str = ""  # the outermost divisions, from whose numbers "2.1" goes on
    divisions: str = ""  # other words before a heading's number
    admonitions: str = ""  # these head a boxed remark, not a section
    contents: str = ""  # headings that any document may have beside its numbered chapters
    endnotes: str = ""
    back_matter: str = ""
    sections: str = ""


LANGUAGES = {
    "English": Language(
        connectives="a an the of to in on for with by from at as that is are was were &",
        conjunctions="and or",
        in_units="in",
        magnitudes="thousand thousands million millions billion billions crore crores lakh lakhs "
        "percent",
        currencies="dollars euro euros pounds",
        abbreviations="e.g i.e al cf vs fig figs eq eqs no dr mr mrs ms st",
        figures="figure fig chart diagram graph exhibit plate map scheme illustration photo image "
        "listing",
        tables="table tab",
        examples="example algorithm",
        sources="source sources note notes",
        continued="continued cont contd cont'd cont’d",
        page="page p pg",
        out_of="of",
        months="jan feb mar apr may jun jul aug sep oct nov dec",
        chapters="chapter appendix annex",
        divisions="part section article title subpart item note step lesson unit module",
        admonitions="note tip warning caution important attention",
        contents="contents tableofcontents",
        endnotes="notes endnotes footnotes",
        back_matter="references bibliography acknowledgments acknowledgements index glossary",
        sections="abstract summary executivesummary preface foreword introduction methods "
        "materialsandmethods results discussion conclusion conclusions appendix appendices",
    ),
    "German": Language(
        connectives="der die das den des von für mit zu im",
        conjunctions="und oder bzw sowie",
        magnitudes="tausend tsd mio mrd millionen milliarden prozent",
        abbreviations="z.b bzw vgl",
        figures="abbildung abb",
        tables="tabelle",
        examples="beispiel",
        sources="quelle",
        continued="fortsetzung",
        page="seite blatt",
        out_of="von",
        months="mär mai okt dez",
        chapters="kapitel anhang",
        divisions="teil abschnitt artikel",
        admonitions="anmerkung hinweis tipp warnung achtung wichtig",
        contents="inhalt inhaltsverzeichnis",
        endnotes="anmerkungen",
        back_matter="literatur literaturverzeichnis",
        sections="zusammenfassung vorwort einleitung",
    ),
    "French": Language(
        connectives="le la les du de et pour",
        in_units="en",
        magnitudes="milliers milliards",
        tables="tableau",
        examples="exemple",
        continued="suite",
        out_of="sur de",
        months="fév avr mai jui aoû déc",
        chapters="chapitre annexe",
        divisions="partie",
        admonitions="remarque astuce avertissement",
        contents="sommaire tabledesmatières",
        back_matter="références bibliographie",
        sections="résumé",
    ),
    "Spanish": Language(
        connectives="el los del y para",
        magnitudes="millones",
        figures="figura gráfico",
        tables="tabla cuadro",
        examples="ejemplo",
        sources="fuente",
        continued="continuación",
        page="página pág",
        out_of="de",
        months="ene abr ago dic",
        chapters="capítulo anexo apéndice",
        divisions="parte sección artículo",
        admonitions="nota aviso advertencia sugerencia",
        contents="índice",
        endnotes="notas",
        back_matter="referencias",
        sections="resumen",
    ),
    "Italian": Language(
        tables="tabella", sources="fonte", page="pagina pag", out_of="di", chapters="capitolo"
    ),
    "Portuguese": Language(
        in_units="em", magnitudes="milhares milhões", tables="tabela", sources="fonte", months="fev"
    ),
    "Dutch": Language(
        connectives="het een voor aan en",
        magnitudes="duizenden miljoenen miljarden mln mld",
        figures="figuur",
        tables="tabel",
        page="bladzijde blz",
        out_of="van",
        chapters="hoofdstuk",
    ),
    "Russian": Language(
        figures="рис рисунок",
        tables="таблица",
        page="страница стр",
        out_of="из",
        chapters="глава приложение",
        divisions="часть раздел",
    ),
    "Chinese": Language(
        figures="图 圖",
        tables="表",
        admonitions="注意 警告 提示",
        contents="目录",
        back_matter="参考文献",
        sections="摘要",
    ),
    "Japanese": Language(figures="図", tables="表", admonitions="注記 ヒント", contents="目次"),
    "Korean": Language(figures="그림", tables="표"),
    "Arabic": Language(figures="شكل", tables="جدول", page="صفحة", out_of="من"),
}


def words_for(*fields: str) -> frozenset[str]:
    """What all languages list under these fields of `Language`."""
    lists = (getattr(language, field) for language in LANGUAGES.values() for field in fields)
    return frozenset(" ".join(lists).split())
