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
    party_labels: str = ""  # words in the labels of an invoice's or a form's fields, by topic
    billing_labels: str = ""
    sum_labels: str = ""
    contact_labels: str = ""
    general_labels: str = ""
    item_columns: str = ""  # the names of columns that only a list of goods has
    billing_prefixes: str = ""  # of a label that is one word: "Rechnungsnummer", "vervaldatum"
    sum_prefixes: str = ""
    general_prefixes: str = ""
    party_suffixes: str = ""
    sum_suffixes: str = ""
    general_suffixes: str = ""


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
        party_labels="address addresses recipient sender supplier vendor seller buyer consignee "
        "payee",
        billing_labels="invoice bill receipt iban bic swift vat gst gstin customer due payable",
        sum_labels="total totals subtotal amount balance tax discount shipping freight postage "
        "paid deposit charges fee net gross credit credits",
        contact_labels="tel phone telephone mobile fax email mail web website",
        general_labels="no nr n° nº № # number id ref reference date dated period order po "
        "account acct name terms payment method currency salesperson contract policy code bank "
        "birth zip city",
        item_columns="description qty quantity item items price rate hours product",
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
        party_labels="adresse anschrift empfänger absender lieferant auftraggeber",
        billing_labels="rechnung beleg gutschrift quittung ust mwst umsatzsteuer mehrwertsteuer "
        "kunde kunden kd blz fällig zahlbar zahlen",
        sum_labels="summe betrag gesamt netto brutto rabatt skonto versand porto saldo steuer",
        contact_labels="telefon telefax mobil internet",
        general_labels="nummer datum zeitraum auftrag bestellung referenz zeichen konto vertrag "
        "bearbeiter ansprechpartner zahlung währung vorname hrb ort plz",
        item_columns="bezeichnung beschreibung menge anzahl pos position artikel einzelpreis preis",
        billing_prefixes="rechnungs kunden beleg fälligkeit zahlungs",
        sum_prefixes="gesamt versand",
        general_prefixes="bestell auftrags liefer leistungs steuer konto bank",
        party_suffixes="adresse anschrift empfänger",
        sum_suffixes="betrag summe kosten",
        general_suffixes="nummer nr datum zeitraum termin",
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
        party_labels="destinataire expéditeur fournisseur émetteur",
        billing_labels="facture avoir devis tva ttc ht siret siren client échéance payer",
        sum_labels="montant remise solde acompte frais taxe taxes somme",
        contact_labels="tél téléphone portable courriel",
        general_labels="numéro réf référence commande période compte contrat règlement paiement "
        "nom prénom banque rcs ape naf",
        item_columns="désignation libellé quantité qté prix article produit",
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
        party_labels="adres geadresseerde afzender leverancier",
        billing_labels="factuur btw kvk klant debiteur betalen voldoen",
        sum_labels="totaal subtotaal bedrag korting betaald",
        contact_labels="telefoon",
        general_labels="referentie kenmerk bestelling periode naam rekening betaling woonplaats",
        item_columns="omschrijving beschrijving aantal prijs stukprijs",
        billing_prefixes="factuur klant debiteur verval betaal",
        sum_prefixes="totaal verzend",
        general_prefixes="order",
        party_suffixes="adres",
        sum_suffixes="bedrag totaal",
        general_suffixes="termijn periode",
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
