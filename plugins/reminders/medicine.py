"""Which reminders are about taking medicine, and whether two namings of it are the same."""

import re

_SWALLOWED = "pill|tablet|capsule|vitamin|painkiller|antibiotic|supplement|statin|steroid"
_ANY = "medicine|medication|med|dose|drug|prescription"
_OTHER_FORMS = "insulin|inhaler|puffer|injection|(?:eye|ear)?drop|patch|ointment|nebuli[sz]er"
_NAMES = (
    r"aspirin|paracetamol|ibuprofen|warfarin|metformin|digoxin|melatonin|ritalin|tylenol|calpol"
    r"|codeine|morphine|lithium|levodopa|donepezil|\w{2,}(?:pril|olol|statin|sartan|azole|dipine"
    r"|cillin|mycin|oxetine|traline|[ae]zepam|xaban|semide|thyroxine|pentin|isolone|isone|idone)"
)
_MEDICINE = re.compile(rf"\b(?:{_SWALLOWED}|{_ANY}|{_OTHER_FORMS}|{_NAMES})s?\b", re.IGNORECASE)
_LOOK_ALIKE = re.compile(
    r"\b(?:(?<!eye )(?<!ear )drop|drops (?:off|in|round|by)|(?:vegetable|veg|to) patch"
    r"|dose of (?:the )?flu"
    r"|(?:used?|on|off|put|play|charged?) (?:my|your|the) tablet)\b",
    re.IGNORECASE,
)
_ERRAND = re.compile(
    r"^(?!.*\b(?:take|swallow) (?!.* (?:to|with) (?:the|me|you)\b)).*\b(?:buy|order|collect|pick"
    r"|fetch|renew|refill|pack|bring|ring|call|phone|ask|book|get more|sort|chemist|pharmacy"
    r"|with (?:me|you))\b",
    re.IGNORECASE,
)
# "Take my Eliquis" is medicine too: few other things are simply taken.
_SIMPLY_TAKEN = re.compile(
    r"take (?:my|your) (?!(?:walk|nap|bath|shower|break|rest|coat|hat|keys?|bag|purse|wallet|phone"
    r"|umbrella|glasses|lunch|stick|cane|homework|books?|time|turn|temperature|pulse|shoes|passport"
    r"|ticket|laptop|kit|exercise)$)[a-z]+",
    re.IGNORECASE,
)
_TAKING = re.compile(
    r"^(?:(?:please|remember to|don't forget to|it's time to|it is time to|time to|time for) )*"
    r"(?:(?:take|have|use|do|swallow|apply|inject|put in|put on|put) )?",
    re.IGNORECASE,
)
_UNTELLING = {
    *("a", "an", "the", "my", "your", "all", "of", "to", "for", "with", "and", "in", "on", "at"),
    *("it", "them", "that", "those", "this", "one", "two", "take", "i", "you", "today", "yet"),
    *("morning", "afternoon", "evening", "night", "tonight", "already", "time", "s", "do"),
}


def is_medicine(text: str) -> bool:
    named = mentions_medicine(text) and not _ERRAND.search(text)
    return bool(named or _SIMPLY_TAKEN.fullmatch(text))


def mentions_medicine(text: str) -> bool:
    return bool(_MEDICINE.search(_LOOK_ALIKE.sub("", text)))


def is_swallowed(text: str) -> bool:
    return any(re.fullmatch(_SWALLOWED, word) for word in keywords(text))


def name_in(text: str) -> str:
    """The medicine, without the words that tell anyone to take it."""
    name = _TAKING.sub("", text)
    if re.search(r"\b(?:take|taking|swallow|inject|give)\b", name, re.IGNORECASE):
        return "your medicine"
    return name or "your medicine"


def keywords(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return {word.removesuffix("s") for word in words if word not in _UNTELLING}


def may_be_same(spoken: str, reminder: str) -> bool:
    """The words "my tablets" may mean the heart pills, but not the insulin."""
    said, written = keywords(spoken), keywords(name_in(reminder))
    general = re.compile(f"{_SWALLOWED}|{_ANY}")
    particular = {word for word in said if not general.fullmatch(word)}
    if particular:
        return particular <= written or (bool(written) and written <= said)
    return not is_swallowed(spoken) or not any(re.fullmatch(_OTHER_FORMS, word) for word in written)
