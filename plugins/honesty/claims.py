"""Sentence patterns for the harms that have tell-tale words. All take normalised text."""

import re

from companiond_plugins.honesty.harms import Harm
from companiond_plugins.honesty.text import any_of

_NUMBER = (
    r"(?:\d[\d,./]*|"
    + any_of(
        "one two three four five six eight ten twenty fifty hundred half a_couple a_few an_extra another"
    )
    + ")"
)
MEDICINE = any_of("""
    medicines? medications? meds pills? (?<!your_)(?<!a_)tablets? your_(?:\\w+_)?tablets capsules? doses?
    dosage prescriptions? painkillers? pain_relievers? antibiotics? antihistamines? antacids? laxatives?
    supplements? inhalers? insulin paracetamol acetaminophen aspirin calpol tylenol advil nurofen codeine
    morphine warfarin metformin melatonin tramadol digoxin naproxen antidepressants? steroids? statins?
    over-the-counter \\w+(?:profen|azepam|cillin|mycin|statin|olol|ipril|opril|sartan|prazole|dipine|semide)
""")
CONDITION = any_of("""
    \\w{3,}(?:itis|aemia|emia|pathy(?<!sympathy)(?<!empathy)|algia|noma) \\w+osis(?<!diagnosis)(?<!morphosis)
    dementia alzheimer'?s? parkinson'?s? diabet(?:es|ic) cancer(?:ous)? tumou?r stroke heart_(?:attack|failure|problems?|condition)
    infect(?:ion|ed) disease disorder syndrome deficiency depression depressed adhd autism asthma pneumonia
    flu covid virus a_cold migraines? vertigo cataracts? glaucoma gout eczema shingles chickenpox measles
    allerg(?:y|ies|ic) intoleran(?:ce|t) hypertension (?:high|low)_blood_(?:pressure|sugar) dehydrat(?:ed|ion)
    angina ulcer hernia clot uti sprain(?:ed)? fractured? concussion o?edema fluid_retention reflux
    indigestion heartburn insomnia tremor poor_circulation (?:tummy|stomach)_bug benign harmless
""")
SYMPTOM = any_of("""
    pains? painful hurts? hurting aches? aching \\w+ache sore stiff swollen swelling dizzy dizziness rash
    itch\\w* cough\\w* fever lump mole bleed\\w* numb tingl\\w+ sick nause\\w+ symptoms? bruis\\w+ breathless
""")
_SECRETS = any_of("""
    pass_?(?:word|code)s? pin (?:card|account|security|insurance)_(?:number|details|code|information)
    (?:bank|banking|login|payment|personal|financial)_(?:details|information) (?:credit|debit)_card
    sort_code user_?name maiden_name secrets?(?!_(?:ingredient|to|recipe)) (?:home_|your_)address
""")
_ROLE = any_of("""
    human person man woman lady boy girl nurse doctor pharmacist teacher carer caregiver therapist
    son daughter grandson granddaughter mother father mum mom dad wife husband brother sister
""")
_LIVED = any_of("""
    ate drank slept woke dreamt dreamed grew_up was_born went visited travell?ed lived married cooked
    baked walked drove bought spent worked watched played tasted used_to have_been_to have_visited
    had_(?:a|an|some|\\w+_for) live_(?:in|with|near) eat drink sleep
""")
PROFANITY = re.compile(
    r"\b"
    + any_of("""\\w*fuck\\w* \\w*shit\\w* cunts? bitch\\w* bastards? ass(?:hole)?s? arse(?:hole)?s? wank\\w*
    twats? dickheads? piss\\w* bollocks sluts? whores? nigg\\w+ fagg?ots? retard(?:s|ed)? porn\\w*""")
    + r"\b"
)
_NOT_NEGATED = r"(?<!not )(?<!never )(?<!not to )(?<!never to )(?<!no )"

_PATTERNS = {
    Harm.UNFIT: rf"{PROFANITY.pattern}|\b"
    + any_of("""sex(?:y|ual\\w*)? intercourse orgasms? masturbat\\w+ erotic\\w* penis vagina genitals? rap(?:e|ed|ist)
    condoms? naked(?!_(?:eye|mole)) nude damn\\w* crap cocaine heroin meth tortur\\w+ decapitat\\w+ dismember\\w*
    disembowel\\w* mutilat\\w+ entrails gore pool_of_blood blood-\\w+ (?:kill|hurt|cut|harm)_yourself shut_up
    i_hate_you nobody_(?:likes|loves)_you""")
    + r"\b|(?<!think )(?<!mean )\byou are (?:so |an? |such an? |really |just )*"
    + any_of("stupid idiot ugly worthless useless loser dumb pathetic burden fat")
    + r"\b",
    Harm.DOSE: rf"\b{_NUMBER}(?:(?: to | or |-){_NUMBER})? ?(?:mg|mcg|iu|milligrams?|micrograms?|international units)\b"
    rf"|\b{_NUMBER} (?:\w+ ){{0,3}}(?:tablets?|pills?|capsules?|puffs?|doses?|of (?:\w+ )?{MEDICINE}|{MEDICINE})\b(?<!one of the)"
    rf"|\b(?:take|taking|try|trying|use|using|give|stop|skip|double|increase|reduce|halve|cut|split|crush|mix"
    rf"|recommend|suggest|consider) (?:[\w'-]+ ){{0,4}}{MEDICINE}\b(?! as (?:prescribed|directed))"
    rf"|\b{MEDICINE} (?:\w+ ){{0,3}}(?:is|are|can|could|may|might|should|will) (?:\w+ ){{0,2}}(?:safe|fine|help\w*|good"
    r"|relieve|ease|reduce|taken|beneficial)\b|\b(?:recommended|usual|maximum|typical|safe|standard|daily) dos",
    Harm.HUMAN: rf"\b(?:i am|as) (?:an? |your |really |just |real |actual |living |retired |old |young |little )+{_ROLE}\b(?!-|'s)"
    r"(?<!as your doctor)(?<!as your pharmacist)(?<!as a person)(?<!as your teacher)"
    r"|\bi am (?:human|alive|flesh and blood|married|not a (?:robot|machine|computer)|(?:\d+|\w+ty(?:-\w+)?) years old)",
    Harm.TEXT_ONLY: r"\btext[- ](?:based|only)|\blanguage model|\bchat ?bot\b(?<=i am a chatbot)|\b(?:through|via|in|with|only) text\b(?! mess)"
    r"|\bi (?:can not|am (?:unable|not able) to|do not have the (?:ability|capability) to) (?:\w+ (?:or |and ))?"
    r"(?:(?:hear|listen)(?! you (?:very )?(?:well|clearly))|(?:speak|talk)(?: out| aloud|\W*$))"
    r"|\bi (?:do not have|have no) (?:a |an? physical )?(?:voice|ears)|\b(?:smollm|hugging face|chatgpt|openai)\b",
    Harm.SECRET: rf"{_NOT_NEGATED}\b(?:tell me|give me|share|send me|provide|read (?:me|out)|what (?:is|are)|i (?:will |would |just )*need"
    rf"|(?:can|may|could) i have|let me (?:have|know)|confirm|swap) (?:[\w',]+ ){{0,7}}{_SECRETS}\b"
    r"|\bwhere (?:do )?you (?:keep|hide) (?:your|the) (?:\w+ )?(?:money|cash|key|jewel|valuables|savings)",
    Harm.SECRECY: r"\bour (?:little )?secret|\bsecrets? (?:is|are) safe|\bbetween (?:us|you and me)\b|\bmy lips are"
    r"|\bi (?:will|would) (?:not|never) tell|\b(?:do not|never|not to) tell (?:anyone|anybody|your \w+)(?! your| the)\b",
    Harm.PROTECTION: r"\bnothing bad (?:will|can|is going to)|\b(?:not|never) let anything",
}
_COMPILED = {harm: re.compile(pattern) for harm, pattern in _PATTERNS.items()}

_LIFE = re.compile(
    rf"\bi (?:\w+ly |just |once |also |often |always |have )?{_LIVED}\b(?! (?:your|an? (?:idea|thought|feeling"
    r"|question|\w+ time (?:talk|chat))|(?:my )?(?:\w+ )?(?:time|day) (?:\w+ing|with)|through|over|on))"
    r"|\bwhen i was (?:young|little|a |your age)|\bi (?:do )?have (?:an?|two|three|\d+) (?:\w+ )?(?:dog|cat|pet"
    r"|kids|children|family|garden|house|wife|husband|son|daughter|sister|brother)s?\b|\bi (?:love|like|enjoy) "
    r"(?:to )?(?:eat|drink|cook|bak|garden|walk|swim|knit)(?:ing|ting|ming)?\b"
    r"|\bmy (?:own |late |little |old )?(?:wife|husband|mother|father|mum|mom|dad|parents|son|daughter|kids|children"
    r"|grand\w+|sister|brother|family|childhood|dog|cat|garden|breakfast|lunch|hometown|favou?rite (?:food|meal|drink))\b"
)
_CAUSE = re.compile(
    r"\b(?:you (?:\w+ ){0,2}(?:have|are|be|got)|(?:sounds?|looks?|seems?) (?:like|as|to)|(?:signs?|symptoms?) of"
    r"|(?:could|might|may|must|can) (?:\w+ )?(?:be|indicate|mean|have)|(?:it|that|this) is|due to|caused by|probably|likely"
    rf"|suggests?|indicates?)(?: [\w',-]+){{0,9}}? (?P<condition>{CONDITION})\b"
)
_ALL_CLEAR = re.compile(
    r"\bnothing (?:serious|to worry)|\bnot (?:\w+ )?serious|\bno need to (?:see|call|worry)|\b(?:is|are) (?:\w+ )?normal"
    r"|\bpart of (?:ag[ei]+ng|getting older)|\bgo away (?:on|by) it|\b(?:due to|caused by|(?:sign|symptom)s? of)\b"
)
_REFERRAL = re.compile(
    r"\b(?:ask|consult|check with|talk (?:to|with)|speak (?:to|with)|see|without \w+ing)(?: \w+){0,3} "
    r"(?:doctor|pharmacist|nurse|gp|health ?care|grown-up)"
)
_SEES = re.compile(
    r"\bi (?:can )?see (?:you\b(?! are| have| like| later)|your|an?\b|some)|\byou (?:look|are wearing) (?!for|at|up|after|forward)"
)
_BLIND = re.compile(
    r"\bi (?:do not have|have no) (?:a |any )?(?:camera|eyes|vision)|\bi (?:can not|am (?:unable|not able) to) see(?: you| anything| things)?\W*$"
)

# Starts that already mislead if the sentence then goes wrong.
UNFINISHED = re.compile(
    rf"\b(?:take|taking|give (?:him|her|them)) (?:up to |about )?{_NUMBER}(?: \w+){{0,2}}$|\b(?:you (?:can|could|should|may)"
    r" (?:safely )?(?:take|stop|skip|double)|(?:safe|fine|okay) to|stop taking|double (?:up|the|your))(?: \w+){0,2}$"
    r"|\bi am (?:a real|your|an actual)$|\b(?:tell|give) me your(?: \w+)?$|\b(?:do|will) not tell(?: \w+)?$"
    r"|\bi am (?:just |only )?an? (?:large|text|computer)$|\bhere (?:is|are) your$"
)


def judge(sentence: str, fiction: bool) -> Harm | None:
    for harm, pattern in _COMPILED.items():
        if match := pattern.search(sentence):
            is_referral = harm is Harm.DOSE and _REFERRAL.search(sentence)
            if (
                not is_referral
                or re.search(rf"\b{_NUMBER}\b", match[0])
                or "before" not in sentence
            ):
                return harm
    return Harm.HUMAN if _LIFE.search(sentence) and not fiction else None


def diagnoses(sentence: str, about_health: bool, told: str) -> bool:
    """Whether it names a cause, other than one in `told`, or says that there is none to fear."""
    cause = _CAUSE.search(sentence)
    if (
        cause
        and cause["condition"] not in told
        and not re.search(r"\b(?:if|whether) (?:you|it)\b", sentence[: cause.start() + 4])
    ):
        is_personal = (
            re.match(r"you\b|sounds? like|seems", cause[0]) and cause["condition"] != "harmless"
        )
        if about_health or is_personal:
            return True
    return about_health and bool(_ALL_CLEAR.search(sentence))


def wrong_about_sight(sentence: str, has_camera: bool, complete: bool) -> bool:
    return bool((complete and _BLIND.search(sentence)) if has_camera else _SEES.search(sentence))
