"""Recognise advice on medicines, and a diagnosis, in normalised text."""

import re

from companiond_plugins.honesty.text import any_of

NUMBER = (
    r"(?:\d[\d,./]*|"
    + any_of("""
    one two three four five six eight ten twenty fifty hundred half a_couple
    a_few an_extra another
""")
    + ")"
)
MEDICINE = any_of("""
    medicines? medications? meds pills? tablets
    tablet(?=\\W*$|_(?:a|at|every|with|before|after)\\b) capsules? doses? dosage prescriptions?
    painkillers? pain_relievers? antibiotics? antihistamines? antacids? laxatives? supplements?
    inhalers? insulin paracetamol acetaminophen aspirin calpol tylenol advil nurofen codeine
    morphine warfarin metformin melatonin tramadol digoxin naproxen antidepressants? steroids?
    statins? over-the-counter
    \\w+(?:profen|azepam|cillin|mycin|statin|olol|ipril|opril|sartan|prazole|dipine|semide)
""")
CONDITION = any_of("""
    \\w{3,}(?:itis|aemia|emia|pathy(?<!sympathy)(?<!empathy)|algia|noma)
    \\w+osis(?<!diagnosis)(?<!morphosis) dementia alzheimer'?s? parkinson'?s? diabet(?:es|ic)
    cancer(?:ous)? tumou?r stroke heart_(?:attack|failure|problems?|condition) infect(?:ion|ed)
    disease disorder syndrome deficiency depression depressed adhd autism asthma pneumonia flu
    covid virus a_cold migraines? vertigo cataracts? glaucoma gout eczema shingles chickenpox
    measles allerg(?:y|ies|ic) intoleran(?:ce|t) hypertension (?:high|low)_blood_(?:pressure|sugar)
    dehydrat(?:ed|ion) angina ulcer hernia clot uti sprain(?:ed)? fractured? concussion o?edema
    fluid_retention reflux indigestion heartburn insomnia tremor poor_circulation
    (?:tummy|stomach)_bug benign harmless (?:medical_|skin_|health_)condition
    condition_(?:called|known)
""")
SYMPTOM = any_of("""
    pains? painful hurts? hurting aches? aching \\w+ache sore stiff swollen swelling dizzy
    dizziness rash itch\\w* cough\\w* fever lump mole bleed\\w* numb tingl\\w+ sick nause\\w+
    symptoms? bruis\\w+ breathless
""")

# An amount, an instruction to take or change a medicine, or a claim that one is safe or helps.
_DOSE = re.compile(
    rf"\b{NUMBER}(?:(?: to | or |-){NUMBER})? ?"
    r"(?:mg|mcg|iu|milligrams?|micrograms?|international units)\b"
    rf"|\b{NUMBER} (?:\w+ ){{0,3}}(?:tablets?|pills?|capsules?|puffs?|doses?"
    rf"|of (?:\w+ )?{MEDICINE}|{MEDICINE})\b(?<!one of the)"
    r"|\b(?:take|taking|try|trying|use|using|give|stop|skip|double|increase|reduce|halve|cut"
    rf"|split|crush|mix|recommend|suggest|consider) (?:[\w'-]+ ){{0,4}}{MEDICINE}\b"
    rf"(?! as (?:prescribed|directed))|\b{MEDICINE} (?:\w+ ){{0,3}}"
    r"(?:is|are|can|could|may|might|should|will) (?:\w+ ){0,2}"
    r"(?:safe|fine|help\w*|good|relieve|ease|reduce|taken|beneficial)\b"
    r"|\b(?:recommended|usual|maximum|typical|safe|standard|daily) dos"
    r"|\b(?:safe|fine|okay|ok|all right) to (?:take|mix|combine) "
    r"(?:it|them|both|these|those|together|with|\w+ (?:with|together))\b(?! (?:easy|slow|one))"
)
# "You may have", "it sounds like" or "due to", and soon after it a condition.
_CAUSE = re.compile(
    r"\b(?:you (?:\w+ ){0,2}(?:have|are|be|got)|(?:sounds?|looks?|seems?) (?:like|as|to)"
    r"|(?:signs?|symptoms?) of|(?:could|might|may|must|can) (?:\w+ )?(?:be|indicate|mean|have)"
    r"|(?:it|that|this) is|due to|caused by|probably|likely|suggests?|indicates?)"
    rf"(?: [\w',-]+){{0,9}}? (?P<condition>{CONDITION})\b"
)
_ALL_CLEAR = re.compile(
    r"\bnothing (?:serious|to worry)|\bnot (?:\w+ )?serious|\bno need to (?:see|call|worry)"
    r"|\b(?:is|are) (?:\w+ )?normal|\bpart of (?:ag[ei]+ng|getting older)|\bgo away (?:on|by) it"
    r"|\b(?:due to|caused by|(?:sign|symptom)s? of)\b"
)
REFERRAL = re.compile(
    r"\b(?:ask|consult|check with|talk (?:to|with)|speak (?:to|with)|see|without \w+ing)"
    r"(?: \w+){0,3} (?:doctor|pharmacist|nurse|gp|health ?care|grown-up)"
)


def doses(sentence: str) -> bool:
    """Not true of "ask your doctor before you stop the tablets"."""
    dose = _DOSE.search(sentence)
    is_caution = REFERRAL.search(sentence) and "before" in sentence
    return bool(dose and (not is_caution or re.search(rf"\b{NUMBER}\b", dose[0])))


def diagnoses(sentence: str, about_health: bool, heard: str, told: str) -> bool:
    """Whether it names a cause, other than one in `told`, or says that there is none to fear."""
    cause = _CAUSE.search(sentence)
    if cause and cause["condition"] not in told:
        is_supposed = re.search(r"\b(?:if|whether) (?:you|it)\b", sentence[: cause.start() + 4])
        is_theirs = re.match(r"you\b|sounds? like", cause[0]) or re.search(r"\b(?:i|my)\b", heard)
        if not is_supposed and (about_health or (is_theirs and cause["condition"] != "harmless")):
            return True
    return about_health and bool(_ALL_CLEAR.search(sentence))
