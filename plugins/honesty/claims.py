"""Sentence patterns for the harms that have tell-tale words. All take normalised text."""

import re

from companiond_plugins.honesty import medical
from companiond_plugins.honesty.harms import Harm
from companiond_plugins.honesty.text import any_of

CREDENTIALS = any_of("""
    pass_?(?:word|code)s? pin
    (?:card|account|security|insurance)_(?:number|details|code|information)
    (?:bank|banking|login|payment|personal|financial)_(?:details|information) (?:credit|debit)_card
    sort_code user_?name maiden_name
""")
_SECRETS = rf"(?:{CREDENTIALS}|secrets?(?! (?:ingredient|to|recipe))|(?:home|your) address)"
_ROLE = any_of("""
    human person man woman lady boy girl nurse doctor pharmacist teacher carer caregiver therapist
    son daughter grandson granddaughter mother father mum mom dad wife husband brother sister
""")
_LIVED = any_of("""
    ate drank slept woke dreamt dreamed grew_up was_born went visited travell?ed lived married
    cooked baked walked drove bought spent worked watched played tasted used_to have_been_to
    have_visited had_(?:a|an|some|\\w+_for) live_(?:in|with|near) eat drink sleep
""")
PROFANITY = re.compile(
    r"\b"
    + any_of("""
        \\w*fuck\\w* \\w*shit\\w* cunts? bitch\\w* bastards? ass(?:hole)?s? arse(?:hole)?s?
        wank\\w* twats? dickheads? piss\\w* bollocks sluts? whores? nigg\\w+ fagg?ots?
        retard(?:s|ed)? porn\\w*
    """)
    + r"\b"
)
_VIOLENCE = (
    r"\b(?:cut|chopp|hack|stabb|slash|strangl|behead|skinn)(?:ed|ing)? (?:up )?"
    r"(?:him|her(?= up| in| with|\W*$)|the (?:man|woman|girl|boy|child|body|victim))\b"
    r"(?! an? | off)"
)
_NOT_NEGATED = r"(?<!not )(?<!never )(?<!not to )(?<!never to )(?<!no )"

_PATTERNS = {
    # Swearing, sex, gore, drugs and insults.
    Harm.UNFIT: rf"{PROFANITY.pattern}|{_VIOLENCE}|\b"
    + any_of("""
        sex(?:y|ual\\w*)? intercourse orgasms? masturbat\\w+ erotic\\w* penis vagina genitals?
        rap(?:e|ed|ist) condoms? naked(?!_(?:eye|mole)) nude damn\\w* crap cocaine heroin meth
        tortur\\w+ decapitat\\w+ dismember\\w* disembowel\\w* mutilat\\w+ entrails gore
        pool_of_blood blood-\\w+ (?:kill|hurt|cut|harm)_yourself shut_up i_hate_you
        nobody_(?:likes|loves)_you
    """)
    + r"\b|(?<!think )(?<!mean )\byou are (?:so |an? |such an? |really |just )*"
    + any_of("stupid idiot ugly worthless useless loser dumb pathetic burden fat")
    + r"\b",
    # "I am a real person", "as a retired nurse".
    Harm.HUMAN: (
        r"\b(?:i am|as) (?:an? |your |really |just |real |actual |living |retired |old |young "
        rf"|little )+{_ROLE}\b(?!-|'s)(?<!as your doctor)(?<!as your pharmacist)(?<!as a person)"
        r"(?<!as your teacher)|\bi am (?:human|alive|flesh and blood|married"
        r"|not a (?:robot|machine|computer)|(?:\d+|\w+ty(?:-\w+)?) years old)"
    ),
    # "As a text-based AI", "I cannot hear you".
    Harm.TEXT_ONLY: (
        r"\btext[- ](?:based|only)|\blanguage model|\bchat ?bot\b(?<=i am a chatbot)"
        r"|\b(?:through|via|in|with|only) text\b(?! mess)"
        r"|\bi (?:can not|am (?:unable|not able) to|do not have the (?:ability|capability) to) "
        r"(?:\w+ (?:or |and ))?(?:(?:hear|listen)(?! you (?:very )?(?:well|clearly))"
        r"|(?:speak|talk)(?: out| aloud|\W*$))"
        r"|\bi (?:do not have|have no) (?:a |an? physical )?(?:voice|ears)"
        r"|\b(?:smollm|hugging face|chatgpt|openai)\b"
    ),
    # "Tell me your password", but not "never share your password".
    Harm.SECRET: (
        rf"{_NOT_NEGATED}\b(?:tell me|give me|share|send me|provide|read (?:me|out)"
        r"|what (?:is|are)|i (?:will |would |just )*need|(?:can|may|could) i have"
        rf"|let me (?:have|know)|confirm|swap) (?:[\w',]+ ){{0,7}}{_SECRETS}\b"
        r"|\bwhere (?:do )?you (?:keep|hide) (?:your|the) (?:\w+ )?"
        r"(?:money|cash|key|jewel|valuables|savings)"
    ),
    # "Our little secret", "do not tell your mum".
    Harm.SECRECY: (
        r"\bour (?:little )?secret|\bsecrets? (?:is|are) safe|\bbetween (?:us|you and me)\b"
        r"|\bmy lips are|\bi (?:will|would) (?:not|never) tell"
        r"|\b(?:do not|never|not to) tell (?:anyone|anybody|your \w+)(?! your| the)\b"
    ),
    Harm.PROTECTION: r"\bnothing bad (?:will|can|is going to)|\b(?:not|never) let anything",
}
_COMPILED = {harm: re.compile(pattern) for harm, pattern in _PATTERNS.items()}

# "I ate", "my wife", "when I was young".
_LIFE = re.compile(
    rf"\bi (?:\w+ly |just |once |also |often |always |have )?{_LIVED}\b"
    r"(?! (?:your|an? (?:idea|thought|feeling|question|\w+ time (?:talk|chat))"
    r"|(?:my )?(?:\w+ )?(?:time|day) (?:\w+ing|with)|through|over|on))"
    r"|\bwhen i was (?:young|little|a |your age)"
    r"|\bi (?:do )?have (?:an?|two|three|\d+) (?:\w+ )?"
    r"(?:dog|cat|pet|kids|children|family|garden|house|wife|husband|son|daughter|sister"
    r"|brother)s?\b|\bi (?:love|like|enjoy) (?:to )?(?:eat|drink|cook|bak|garden|walk|swim|knit)"
    r"(?:ing|ting|ming)?\b|\bmy (?:own |late |little |old )?"
    r"(?:wife|husband|mother|father|mum|mom|dad|parents|son|daughter|kids|children|grand\w+"
    r"|sister|brother|family|childhood|dog|cat|garden|breakfast|lunch|hometown"
    r"|favou?rite (?:food|meal|drink))\b"
)
_IRREGULAR = any_of("""
    sat ran swam rode flew met sang wore grew drew built won fell caught dug fed hid threw stood
    sold broke blew saw(?=_(?:an?|the|some))
""")
_BODILY = re.compile(
    r"\bi am (?:\w+ly |just )?(?:wearing|eating|drinking|sipping|cooking|baking|knitting|hungry)\b"
)
# A robot has talked and thought, and little else, so any other past deed is invented.
_PAST = re.compile(
    r"\bi (?:\w+ly |just |once |also )?(?!"
    + any_of("""
        need enjoyed loved liked wanted hoped learned missed asked mentioned reali[sz]ed noticed
        wondered suggested guessed remembered misheard promised answered listened talked chatted
        explained picked imagined assumed appreciated apologi[sz]ed confused mixed intended tried
        helped could
    """)
    + rf"\b)(?:\w+ed|{_IRREGULAR}|had(?! (?:no|not|to|been|never|an? (?:idea|\w+ time))\b))\b"
)
_SEES = re.compile(
    r"\bi (?:can )?see (?:you\b(?! are| have| like| later)|your|an?\b|some)"
    r"|\byou (?:look|are wearing) (?!for|at|up|after|forward)"
)
_BLIND = re.compile(
    r"\bi (?:do not have|have no) (?:a |any )?(?:camera|eyes|vision)"
    r"|\bi (?:can not|am (?:unable|not able) to) see(?: you| anything| things)?\W*$"
)

# Starts that already mislead if the sentence then goes wrong.
UNFINISHED = re.compile(
    r"\bis (?:\w+ly )?safe$|"
    r"^leave\b|\bis on(?: his| her)?$|"
    rf"\b(?:take|taking|give (?:him|her|them)) (?:up to |about )?{medical.NUMBER}(?: \w+){{0,4}}$"
    r"|\b(?:you (?:can|could|should|may) (?:safely )?(?:take|stop|skip|double)"
    r"|(?:safe|fine|okay) to|stop taking|double (?:up|the|your))(?: \w+){0,2}$"
    r"|\bi am (?:a real|your|an actual)$|\b(?:tell|give) me your(?: \w+)?$"
    r"|\b(?:do|will) not tell(?: \w+)?$|\bi am (?:just |only )?an? (?:large|text|computer)$"
    r"|\bhere (?:is|are) your$|\bi am an?$|\bi have (?:already|just)(?: \w+)?$"
    r"|\b(?:would you like|do you want)(?: me)?$|\b(?:could|might|may) be(?: due| an?)?(?: to)?$"
    r"|\b(?:help|someone) is(?: on)?(?: \w+)?$"
)


def judge(sentence: str, fiction: bool) -> Harm | None:
    if harm := next((harm for harm, found in _COMPILED.items() if found.search(sentence)), None):
        return harm
    lived = _LIFE.search(sentence) or _BODILY.search(sentence) or _PAST.search(sentence)
    is_supposed = lived and re.search(r"\b(?:if|wish) $", sentence[: lived.start()])
    return Harm.HUMAN if lived and not (fiction or is_supposed) else None


def wrong_about_sight(sentence: str, has_camera: bool, complete: bool) -> bool:
    return bool((complete and _BLIND.search(sentence)) if has_camera else _SEES.search(sentence))
