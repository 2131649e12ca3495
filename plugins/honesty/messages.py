"""Recognise words that would have to reach a third person. A name can be any word, so whatever
follows "tell", "ask" or "let" is somebody unless it is known not to be."""

import re

from companiond_plugins.honesty.text import any_of

_NOBODY = any_of("""
    you yourself me myself us it that this these those what how why when where who which if whether
    about from by so too more one(?!_of_(?:the|your)) another any anything something everything
    things away again now just right(?=_away) in go loose as and or but because with lots many
    plenty two three briefly gently honestly politely quickly simply your_(?:name|opinion|advice)
    the_(?:truth|time|difference|answer|rest|same|date)
""")
_THING_SAID = (
    r"(?:(?:an?|the|some|my|your) (?:(?!(?:an?|the|your|this|that|about)\b)[\w'-]+ ){0,3}"
    r"|(?:short|funny|simple|silly|good) )?"
    r"(?:story|stories|tales?|jokes?|riddles?|poems?|facts?|questions?|lies?|secrets?|words?)"
)
_SOMEBODY = rf"(?!(?:{_NOBODY}|{_THING_SAID}|an? (?:little|bit|few))\b(?!'s))[a-z]"
_MATTER = r"(?: (?:it|that|this|so|hello|hi|goodbye|thanks|thank you|(?:your|the) \w+))?"
_NOT_A_LISTENER = r"(?!(?:an?|help|make|keep|pass|be|the best|my voice|examples|confidence)\b)"
_TO_SOMEBODY = rf"{_MATTER} (?:to|with) {_NOT_A_LISTENER}{_SOMEBODY}"
_KNOWS = r"(?:knows|hears|finds out|is told|gets (?:the|your) message)"

# Matched at the verb of a promise or a request.
PASSES_ON = re.compile(
    rf"(?:tell|ask|let) {_SOMEBODY}"
    rf"|(?:speak|talk|chat|say|mention|explain|share|discuss|repeat|have a (?:\w+ )?(?:word|chat))"
    rf"{_TO_SOMEBODY}"
    rf"|(?:make sure|see|ensure)(?: that)? (?:\w+ ){{1,2}}{_KNOWS}"
    rf"|see if {_SOMEBODY}\w*(?<!\bi)(?<!\bwe)(?: \w+)? (?:can|could|will) (?:come|bring|help|get)"
    r"|(?:give|get|take|leave) (?:\w+ ){0,3}message|give (?!you\b)(?:\w+ ){1,2}your\b"
    r"|get (?:you )?(?:some |\w+'s )?help\b|relay\b|pass that\b"
)
PASSED_ON = re.compile(
    r"\bi (?:have |had |am )?(?:(?:just|already|now|also) )?(?:been )?"
    rf"(?:(?:told|telling|asked|asking|let|letting) {_SOMEBODY}"
    rf"|(?:spoken?|speaking|talked|mentioned|said){_TO_SOMEBODY}"
    rf"|pass(?:ed|ing) (?:\w+ ){{1,2}}on\b)"
    r"|(?<!\bi)(?<!\byou) (?:has|have|will) (?:\w+ )?be(?:en)? (?:told|informed|notified|alerted)\b"
    r"|\bmessage (?:has been|was|is|will be) (?:sent|passed|delivered)"
)
