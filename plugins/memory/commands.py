"""What the person can ask memory to do."""

import re

_POLITE = r"(?:(?:please|just|now|(?:can|could|will|would) you|I (?:want|would like) you to),? )*"
_END = r"(?:,? (?:please|then|now|thanks|thank you|will you|for me))*\W*$"
_DELETE = r"(?:forget|delete|erase|wipe|scratch|(?:do not|never) (?:remember|keep|save|store))"
_SAID = r"(?:I (?:have )?(?:just |ever )?(?:said|told you|say|tell you)|you (?:know|remember))"


def _command(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{_POLITE}(?:{pattern}){_END}", re.I)


FORGET_ALL = _command(
    rf"{_DELETE} (?:(?:everything|all)(?: that)?(?: {_SAID})?(?: about me)?|(?:all )?about me"
    rf"|what {_SAID} about me)|(?:clear|delete|erase|wipe) (?:all )?your memor(?:y|ies)"
)
FORGET_LAST = _command(
    rf"{_DELETE} (?:all )?(?:about )?(?:that|this|it"
    rf"|(?:what|(?:the|that) last (?:thing|bit))(?: {_SAID})?"
    rf"|(?:that )?{_SAID} (?:that|it|anything))|I do not want you to remember (?:that|it)"
)
FORGET_TOPIC = _command(
    rf"(?:{_DELETE}|I do not want you to remember) (?:(?:what|everything|anything|all|the bit)"
    rf"(?: that)?(?: {_SAID})? )?(?:(?:that )?{_SAID} )?(?:about |that )?(?P<topic>.+?)"
)
REMEMBER = _command(
    r"(?!remember.*\?)(?:remember|do not forget|keep in mind|make a note|note)(?: this)?[,:]?"
    r"(?: that)? (?!(?:to|when|what|where|who|how|the time|me)\b)(?P<fact>\S+ \S+ .+?)"
)
ABOUT_ME = _command(
    r"(?:tell me )?(?:what|everything|all|how much) (?P<more>else |more )?"
    r"(?:(?:things )?(?:do |can )?you (?:know|remember|tell me)"
    r"|have (?:I told you|you (?:learn\w+|stored|saved|remembered))) about (?:me|myself|my life)"
    r"(?: so far)?|tell me about (?:me|myself)"
    r"|what (?:do you remember|have I told you)(?: so far)?"
    r"|do you (?:know|remember) anything about me"
)
GO_ON = _command(r"(?:what|anything) else|(?:tell me )?more|go on|carry on")
WRONG = _command(
    r"(?:that is|you are|you have got (?:it|that)) (?:wrong|not (?:right|true|correct))"
)
REFUSAL = re.compile(r"(?:no|do not)\b", re.I)
AGREEMENT = re.compile(
    r"(?:(?:yes|yeah|yep|ok|okay|sure|please|do|it|go ahead|I am|forget|everything|all)\b\W*)+$",
    re.I,
)
