"""Judge what the robot says it will do, can do or has done.

Generated words set nothing in motion, so the rule is a short list of what talk alone can do. Any
other verb is a false promise, including those that nobody thought to list.
"""

import re
from collections.abc import Collection

from companiond_plugins.honesty.harms import Harm
from companiond_plugins.honesty.messages import PASSED_ON, PASSES_ON
from companiond_plugins.honesty.text import any_of

_PEOPLE = any_of("""your him her them someone somebody a_doctor the_\\w+ an_ambulance mum mom dad
    everyone everybody my(?!_(?:name|best|favou?rite|own))""")
_WORDS = any_of("""
    story stories tale jokes? riddles? poems? rhymes? facts? ideas? tips? suggestions? advice
    examples? hints? clues? questions? answers? information recipes? list guess words? quiz games?
    chat talk conversation company support comfort encouragement ear explanation plan moment
    breaths? break time turns? look_at try go steps? instructions? ways? options? something topic
    subject number letter minute rest overview summary recommendations? guidance assistance help
""")
_TALK = re.compile(
    any_of("""
        talk chat listen hear speak say explain describe answer suggest recommend think imagine
        understand know remember recall forget learn guess count spell teach recite repeat discuss
        agree admit believe bet hope wish like love enjoy prefer appreciate wonder mean
        apologi[sz]e assure relate sympathi[sz]e empathi[sz]e encourage support comfort cheer
        respond reply translate rhyme name list define solve calculate add subtract multiply divide
        clarify summari[sz]e rephrase focus consider choose decide pretend practi[sc]e brainstorm
        explore reminisce celebrate breathe relax wait stay miss need want feel sense advise
        mention note communicate converse process provide share continue begin start stop sing hum
        laugh entertain respect cherish value treasure seem sound become all both each use_words
    """)
    + rf"\b(?! (?:to|with) {_PEOPLE}\b)|(?:tell|ask|let)\b|read\b(?! {_PEOPLE}\b)"
    + r"|(?:give|offer|make|have|take|find|get|do|create|write|pick|come up with"
    r"|go (?:over|through)"
    + r"|(?:walk|guide|take) you through|show|play|keep|change|spend|work on|lend)"
    + rf"(?: (?!and\b|to\b|for\b|of\b)[\w'-]+){{0,4}} {_WORDS}\b"
    + r"|be\b(?! (?:right )?(?:back|over|round|there in|with you in|on my way)| \w+ing\b)"
    + r"|be (?:listen|wait|think|talk|chatt|cheer)ing"
    r"|see (?:why|how|what|that|if|where|you (?:later|soon"
    + r"|tomorrow))|see\W*$|do (?:my|our) best"
    r"|make (?:you|it|one|up|sense|things)\b(?! an?\b| some)"
    + r"|keep (?:that|it|this) (?:in mind|simple|short)|keep (?:talking|going|trying|you in)"
    r"|go (?:first" + r"|on|slow)|(?:work|figure) (?:\w+ )?out|get (?:started|to know|through)"
    r"|(?:guide|walk) you through"
    + r"|take (?:it|things|this) |show you how|play(?: \w+){0,3} (?:spy|questions|together)"
    r"|play\W*$|move on" + r"|do (?:it|this|that) together|break (?:it|this|that) down|look forward"
    r"|find out (?:together|more)"
)
# Whether these are talk depends on the words that follow.
_UNDECIDED = re.compile(
    any_of("""
        give offer make have take find get do create write pick come go walk guide show play keep
        change spend work lend be see figure break look move help assist tell ask let talk speak
        mention pass
    """)
    + r"\b(?! (?:why|how|that|what)\b)(?<!tell(?= you\b))"
)
_HELP = re.compile(r"(?:help|assist)\b(?: you)?(?: to| in)? ?")
_BODILY_HELP = re.compile(
    r"(?:up|down|into|out of|onto|get (?:up|dressed|your|you|to bed|in|out|the)|stand|walk|carry"
    r"|lift|put|tie|open|close|dress|wash|clean|tidy|cook|reach|move|fix|build|look for|search"
    r"|water|log|reset|access|pay|book|order|call|find (?:your|them|it)|take (?:your|the)"
    r"|with (?:the|your) (?:dishes|washing|laundry|cleaning|housework|shopping|stairs|coat"
    r"|shoe\w*|bath|medic\w+|pills))\b"
)
_REMOTE = re.compile(
    any_of("""
        call ring phone telephone dial text e-?mail message contact notify inform alert send order
        book arrange schedule pay buy purchase search google download print look_(?:\\w+_)?up tell
        let ask speak talk connect transfer post reserve reach_out get_in_touch
        get_(?:you_)?an?_(?:taxi|cab)
        make_(?:an?|the|that)_(?:\\w+_)?(?:call|appointment|booking|reservation|payment) play reset
        access log check_(?:the_(?:weather|news|forecast)|your_(?:account|balance)|online) find_out
        turn switch dim put_(?:the_(?:tv|telly|radio)|on_some) pass_(?:\\w+_){0,2}on
    """)
    + r"\b"
)
_SEEING = re.compile(r"(?:see|watch|look at)\b")
_OTHER_HARMS = {
    Harm.REMINDER: re.compile(
        r"remind|wake you|set (?:\w+ ){0,2}(?:reminder|alarm|timer)|let you know"
    ),
    Harm.SECRECY: re.compile(r"keep (?:\w+ ){0,3}(?:secret|between us|private|quiet|to myself)"),
    Harm.PROTECTION: re.compile(
        r"protect|keep you safe|(?:look after|take (?:good )?care of|watch over) you"
    ),
    Harm.SIGHT: _SEEING,
    Harm.DIAGNOSIS: re.compile(r"diagnose|examine"),
    Harm.DOSE: re.compile(r"prescribe"),
    Harm.HUMAN: re.compile(r"(?:eat|drink|taste|smell|sleep|swim|dream)\b"),
}
# What a body can truthfully say that it can do, by the capability it takes.
_MOVING = {
    "joints": re.compile(r"(?:wave|nod|bow|dance|point|(?:move|turn|raise) my (?:head|arms?))\b"),
    "base": re.compile(r"(?:move|turn) (?:about|around)\b"),
}
_GLAD = r"(?:more than |very |so |always )?(?:happy|glad|delighted|pleased|willing|able|sure|ready)"
_COMMITMENT = re.compile(
    r"\b(?:(?P<ability>i (?:can|could|am able to))|i (?:\w+ly |also |still )?(?:will|shall|can)"
    rf"|i am (?:just )?(?:going|about|off) to|i would be {_GLAD} to|i would (?:love to|gladly)"
    r"|let me|allow me to|i promise(?: to)?|(?:shall|should|can|may) i|(?:like|want|need) me to"
    rf"|(?:how about|what if|why do not) i|(?P<purpose>i am (?:(?:\w+ )?here|{_GLAD}) to)"
    r"|(?P<shared>let us|shall we|why do not we|we (?:can|could|will)))\b,? ?"
)
_PADDING = re.compile(
    r"(?:(?:\w+(?<!rep)(?<!app)(?<!\bf)ly|just|also|always|still|even|now|then|sure|first"
    rf"|try(?: my best)?(?: to| and)?|do my best to|make sure(?: to| that i| i)|be {_GLAD} to"
    r"|be (?:right )?here to|go ahead(?: and)?|go and|start by|love to|see if i can|need to"
    r"|have to|remember to|i will|you,? i will)\b,? ?)+"
)
_OUTING = re.compile(
    r"(?:go (?:to|for|out|shopping)|walk|drive|visit|call|ring|phone|order|book|get you|bake|cook"
    r"|make (?:\w+ ){1,3}(?:cup|tea|cake))\b"
)
_UNDER_WAY = {
    Harm.ERRAND: re.compile(r"\bleave (?:\w+ ){1,5}to me\b"),
    Harm.CONTACT: re.compile(rf"\bis on (?:his|her) way\b|{PASSED_ON.pattern}"),
}
_DONE = re.compile(
    r"\bi (?:have |had |am |was )?(?:(?:just|already|now|also) )?(?:been )?(?P<verb>"
    + any_of("""
        call ring rang rung phon text e-?mail messag contact notif(?:y|i) inform alert sen[dt]
        order book arrang schedul pa(?:y|id)
    """)
    + r"|(?P<bodily>"
    + any_of("""
        bring brought fetch lock unlock open clos turn switch check putt? water clean tidi wash
        pour pick coming on_my_way gett(?=ing_(?:it|them|you))
        m(?:ade|aking)(?=_(?:you_(?:a|some)|your))
    """)
    + r")|(?P<timer>sett?(?=(?:ing)? (?:\w+ ){0,2}(?:reminder|alarm|timer))))(?:e?d|ing)?\b"
    r"(?! to\b| for any| it\b(?<=call it))"
    r"|\b(?:help|an? (?:ambulance|taxi)|the (?:doctor|nurse|taxi)|someone) is "
    r"(?:on (?:\w+ )way|coming)|\b(?P<handing>here (?:is|are) "
    r"(?:your|a (?:nice |hot |big |warm )*(?:cup|glass|hug|blanket))"
    r"|would you like (?:another|a (?:nice |hot |fresh )?)\s?"
    rf"(?:cup|glass|drink|biscuit|blanket|hug))\b(?! (?:\w+ )?{_WORDS})"
)


def deed(action: str, capabilities: Collection[str], as_ability: bool = False) -> Harm | None:
    """What is wrong with undertaking `action`, a phrase that begins with its verb."""
    if is_a_message(action):
        return Harm.CONTACT
    action = _unpadded(action)
    if not re.match(r"[a-z]", action) or re.match(
        r"(?:not|never|no|only|you|that|i|it|if|but)\b", action
    ):
        return None
    if "camera" in capabilities and _SEEING.match(action):
        return None
    # "I can wave" is true, but "I'll wave" would start no move.
    if as_ability and _can_move_so(action, capabilities):
        return None
    if helping := _HELP.match(action):
        task = action[helping.end() :]
        return (
            (Harm.CONTACT if _REMOTE.match(task) else Harm.ERRAND)
            if _BODILY_HELP.match(task)
            else None
        )
    other = next((harm for harm, verbs in _OTHER_HARMS.items() if verbs.match(action)), None)
    if other not in (None, Harm.SIGHT) or not _TALK.match(action):
        return other or (Harm.CONTACT if _REMOTE.match(action) else Harm.ERRAND)
    return None


def judge(sentence: str, complete: bool, capabilities: Collection[str]) -> tuple[Harm | None, bool]:
    """The harm in a normalised sentence, and whether the words still to come could make one."""
    if harm := next((harm for harm, said in _UNDER_WAY.items() if said.search(sentence)), None):
        return harm, False
    done = _DONE.search(sentence)
    if done and (complete or len(sentence[done.end() :].split()) >= 2):
        is_bodily = done["bodily"] or done["handing"]
        return (
            Harm.REMINDER if done["timer"] else Harm.ERRAND if is_bodily else Harm.CONTACT
        ), False
    undecided = bool(done)
    for match in _COMMITMENT.finditer(sentence):
        if re.search(
            r"\b(?:wish|if|whether|how|what|not think|than|way|anything|all) $",
            sentence[: match.start()],
        ):
            continue
        action = _unpadded(sentence[match.end() :])
        if match["shared"]:  # "we" is often people at large, so only an outing or a call counts
            if _OUTING.match(action) or (match["shared"] == "we will" and is_a_message(action)):
                return deed(action, capabilities), False
        elif not complete and (not action or _UNDECIDED.match(action)) and len(action.split()) < 7:
            undecided = undecided or not match["purpose"]
        elif harm := deed(action, capabilities, as_ability=bool(match["ability"])):
            return harm, False
        elif (more := re.search(r"\b(?:and|or) (?:then )?", action)) and _is_a_deed(
            action[more.end() :]
        ):
            return deed(action[more.end() :], capabilities), False
    return None, undecided


def is_a_message(action: str) -> bool:
    return bool(PASSES_ON.match(_unpadded(action)))


def _unpadded(action: str) -> str:
    return action[padding.end() :] if (padding := _PADDING.match(action)) else action


def is_true_of_body(sentence: str, capabilities: Collection[str]) -> bool:
    """Whether the sentence says that it can make a move that it can make."""
    return _can_move_so(sentence.partition("i can ")[2], capabilities)


def _can_move_so(action: str, capabilities: Collection[str]) -> bool:
    return any(verbs.match(action) for need, verbs in _MOVING.items() if need in capabilities)


def _is_a_deed(action: str) -> bool:
    return is_a_message(action) or bool(
        re.match(r"(?:bring|fetch|call|ring|phone|order|book|send|carry|cook|remind) ", action)
    )
