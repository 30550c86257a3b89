"""What a phrase's own characters say: whether it names a field, and whether it is a datum."""

import re
from functools import lru_cache
from typing import Literal

Datum = Literal["money", "number", "date", "code"]
Topic = Literal["billing", "sum", "party", "general", "contact"]

# Words of labels in English, German, Dutch and French. A label belongs to the first topic that
# has one of its words. They only add to the evidence of a colon, the type and the place.
TOPICS: dict[Topic, str] = {
    "party": "address addresses recipient sender supplier vendor seller buyer consignee payee "
    "adresse anschrift empfänger absender lieferant auftraggeber adres geadresseerde afzender "
    "leverancier destinataire expéditeur fournisseur émetteur",
    "billing": "invoice bill receipt iban bic swift vat gst gstin customer due payable "
    "rechnung beleg gutschrift quittung ust mwst umsatzsteuer mehrwertsteuer kunde kunden kd blz "
    "fällig zahlbar zahlen factuur btw kvk klant debiteur betalen voldoen "
    "facture avoir devis tva ttc ht siret siren client échéance payer",
    "sum": "total totals subtotal amount balance tax discount shipping freight postage paid "
    "deposit charges fee net gross credit credits summe betrag gesamt netto brutto rabatt skonto "
    "versand porto saldo steuer totaal subtotaal bedrag korting betaald "
    "montant remise solde acompte frais taxe taxes somme",
    "contact": "tel phone telephone mobile fax email mail web website "
    "telefon telefax mobil internet telefoon tél téléphone portable courriel",
    "general": "no nr n° nº № # number id ref reference date dated period order po account acct "
    "name terms payment method currency salesperson contract policy code bank birth zip city "
    "nummer datum zeitraum auftrag bestellung referenz zeichen konto vertrag bearbeiter "
    "ansprechpartner zahlung währung vorname hrb ort plz "
    "referentie kenmerk bestelling periode naam rekening betaling woonplaats "
    "numéro réf référence commande période compte contrat règlement paiement nom prénom banque "
    "rcs ape naf",
}
# German and Dutch write a label as one word: "Rechnungsnummer", "vervaldatum".
FIRST_PARTS: dict[Topic, str] = {
    "billing": "rechnungs kunden beleg fälligkeit zahlungs factuur klant debiteur verval betaal",
    "sum": "gesamt versand totaal verzend",
    "general": "bestell auftrags liefer leistungs steuer konto bank order",
}
LAST_PARTS: dict[Topic, str] = {
    "party": "adresse anschrift empfänger adres",
    "sum": "betrag summe kosten bedrag totaal",
    "general": "nummer nr datum zeitraum termin termijn periode",
}
# The names of columns that only a list of goods has.
ITEM_COLUMNS = frozenset(
    "description qty quantity item items price rate hours product "
    "bezeichnung beschreibung menge anzahl pos position artikel einzelpreis preis "
    "omschrijving beschrijving aantal prijs stukprijs "
    "désignation libellé quantité qté prix article produit".split()
)

_TOPIC_OF = {word: topic for topic, words in reversed(TOPICS.items()) for word in words.split()}
_FIRST_PARTS = {topic: tuple(parts.split()) for topic, parts in FIRST_PARTS.items()}
_LAST_PARTS = {topic: tuple(parts.split()) for topic, parts in LAST_PARTS.items()}
_TERM = re.compile(r"n°|[#№]|[^\W\d_]+")
_ADDRESSED = re.compile(
    r"(?i:(?:bill|ship|sold|remit|deliver|invoice|pay|issue|sen[dt])\w* (?:to|by|from)"
    r"|(?:rechnung|lieferung) an|(?:factuur|verzenden) (?:aan|naar)|(?:factur|livr|adress)é?e?r? à)"
    r"\W*"
)
CURRENCY = re.compile(
    r"[A-Z]{0,2}[$€£¥₹]|EUR|USD|GBP|CHF|CAD|AUD|INR|PLN|SEK|DKK|NOK|Rs\.?|[Ee]uros?"
)
_FIGURE = r"[-–−+(]? ?\d(?:[\d.,'’]|\s(?=\d{3}))*(?:,[-–]+)?[-)]?"
_MONEY = re.compile(
    rf"[-–−(]? ?(?:{CURRENCY.pattern}) ?{_FIGURE}(?: ?(?:{CURRENCY.pattern}))?"
    rf"|{_FIGURE} ?(?:{CURRENCY.pattern})(?: TTC| HT)?|{_FIGURE}(?<=[.,]\d\d)"
)
_NUMBER = re.compile(rf"{_FIGURE}(?: ?%)?")
_MONTH = r"[^\W\d]{3,9}\.?"
_DAY = r"\d\d?(?:\.|st|nd|rd|th|er)?"
_ONE_DATE = (
    rf"\d\d?[./-]\d\d?[./-](?:\d\d){{1,2}}|\d{{4}}[./-]\d\d[./-]\d\d"
    rf"|{_DAY}[ -]{_MONTH},?[ -](?:19|20)\d\d|{_MONTH} {_DAY} ?, ?(?:19|20)\d\d"
)
DATE = re.compile(rf"(?:{_ONE_DATE})(?: \S{{1,3}} (?:{_ONE_DATE})|,? \d\d?:\d\d\S*(?: [AP]M)?)?")
_CODE_PART = r"(?:[^\s\d]*\d\S*|[A-Z]{1,4}|[-/()+#])"
_CODE = re.compile(rf"(?=.*\d){_CODE_PART}(?: {_CODE_PART}){{0,8}}|\S+@\S+\.\w+|(?:www\.|http)\S+")
ATTENTION = re.compile(r"(?i:attn|att|attention|c/o|t\.a\.v|z\. ?hd?)\.? ?:")
BANK_CODE = re.compile(r"(?:BIC|SWIFT)\S* [A-Z]{6}[A-Z\d]{2}(?:[A-Z\d]{3})?")
PERCENTAGE = re.compile(r"\(?\d{1,2}(?:[.,]\d+)? ?%\)?:?")
LONGEST_DATUM = 60  # characters


def terms(text: str) -> list[str]:
    """The words of a label in small letters, without numbers and punctuation."""
    return _TERM.findall(text.lower().replace("p.o.", "po "))


@lru_cache(maxsize=4096)
def _topic_of_term(term: str) -> Topic | None:
    if term in _TOPIC_OF:
        return _TOPIC_OF[term]
    for topic in TOPICS:
        if term.startswith(_FIRST_PARTS.get(topic, ())) or term.endswith(
            _LAST_PARTS.get(topic, ())
        ):
            return topic
    return None


def topic_of(text: str) -> Topic | None:
    """What a label with these words would be about. None if it has no word that labels often have."""
    if _ADDRESSED.fullmatch(text):
        return "party"
    found = set(map(_topic_of_term, terms(text)))
    if "contact" in found:  # "Email address", "Customer phone"
        return "contact"
    if "general" in found:  # "Supplier number" is no address
        found.discard("party")
    return next((topic for topic in TOPICS if topic in found), None)


@lru_cache(maxsize=4096)
def topic_of_word(word: str) -> Topic | None:
    """`topic_of` for one word as it is printed, remembered."""
    return topic_of(word)


def datum_in(text: str) -> Datum | None:
    """The kind of datum that the whole text is. None for words."""
    if len(text) > LONGEST_DATUM:
        return None
    if DATE.fullmatch(text):
        return "date"
    if _MONEY.fullmatch(text):
        return "money"
    if _NUMBER.fullmatch(text):
        return "number"
    return "code" if _CODE.fullmatch(text) else None
