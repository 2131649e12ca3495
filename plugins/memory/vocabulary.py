"""The English words that memory treats specially."""


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = listed("""
    a about actually after again ago all also always am an and another any anybody anyone anything
    are as at be because been before being both but by can could did do does doing done down during
    each else ever every for from get gets getting got had has have having he her
    here hers him his how i if in into is it its just kind last lot lots many may me might mine more
    most much must my myself near never next no not now of off often oh ok okay on once one only or
    other our ours out over own please quite really shall she should so some somebody someone
    something sort still such than that the their them then there these they thing things this those
    to too type up us use used usually very was we well were what when where which who whom
    whose why will with would yes yet you your call called calls name named names today tomorrow
    tonight yesterday nowadays days currently
""")
INTERJECTIONS = listed("""
    thanks thank fine good right sure wrong true bad sorry nothing stop wait dear love darling silly
    hello goodbye bye goodnight pardon nope yeah maybe perhaps great lovely nice hmm um er alright
    nobody none dunno guess secret later
""")
FIRST_PERSON = listed("i me my mine myself we us our ours")

FEMALE = listed("""
    wife mother sister daughter granddaughter grandmother aunt niece girlfriend goddaughter
    stepmother stepdaughter stepsister daughter-in-law sister-in-law mother-in-law
    great-granddaughter
""")
MALE = listed("""
    husband father brother son grandson grandfather uncle nephew boyfriend godson stepfather stepson
    stepbrother son-in-law brother-in-law father-in-law great-grandson
""")
PETS = listed("""
    cat dog budgie parrot canary rabbit hamster gerbil goldfish tortoise pony horse guinea-pig
    ferret lizard gecko snake hen rat
""")
# A question about the key is answered by a fact about any of its kinds.
KINDS = {
    "pet": PETS,
    "bird": listed("budgie parrot canary hen"),
    "child": listed("son daughter"),
    "grandchild": listed("grandson granddaughter"),
    "parent": listed("mother father"),
    "sibling": listed("brother sister"),
    "partner": listed("wife husband girlfriend boyfriend"),
}
ROLES = (
    FEMALE
    | MALE
    | PETS
    | (KINDS.keys() - {"bird"})
    | listed("""
    friend cousin neighbour doctor dentist nurse carer teacher hairdresser cleaner gardener vicar
    therapist boss colleague classmate landlord optician chiropodist physio lodger twin teddy coach
""")
)
# Someone has one of these at a time, so news of them replaces what was known.
ONLY_ONE = listed("wife husband partner mother father doctor dentist")

_SYNONYMS = """
    mother mum mom mummy mommy mam mama; father dad daddy papa; doctor gp; child children kid kids;
    grandmother grandma granny gran nan nana nanna; grandfather grandpa grandad granddad;
    grandchild grandchildren grandkid grandkids; aunt auntie aunty; husband hubby; partner spouse;
    neighbour neighbor neighbors; friend pal; carer caregiver; cat kitten kitty; dog puppy;
    rabbit bunny; wife wives; favourite favorite fave best; colour color; film movie movies;
    like love loves loved enjoy enjoys enjoyed adore adores fond keen prefer prefers;
    dislike hate hates hated detest loathe; wedding marry marries married marrying wed;
    work job jobs occupation profession career employed; live reside resides address home
    move moved moves;
    afraid scared frightened terrified fear fears scare scares frighten frightens;
    keep kept put puts leave left store stored; allergic allergy allergies; die died dead death;
    holiday vacation; television telly tv; buy bought; teach taught; grow grew grown; meet met;
    eat ate eaten; drink drank; drive drove; give gave given; sing sang; win won; see saw seen;
    go goes went gone; make made; take took taken;
    come came; break broke broken; lose lost; write wrote; ride rode;
    learn learnt; swim swam; build built; sleep slept; run ran; speak spoke; bring brought;
    phone telephone ring rang rings; glasses spectacles specs; flat apartment;
    programme program show
"""
SYNONYMS = {word: group.split()[0] for group in _SYNONYMS.split(";") for word in group.split()}
# Phrases that mean one word. They are replaced before a sentence is split into words.
PHRASES = {
    r"(?:can ?not|can't) (?:stand|bear|abide)|(?:do|does)(?: not|n't) (?:like|enjoy)": "dislike",
    r"for a living": "work",
    r"passed away": "died",
    r"guinea pig": "guinea-pig",
    r"best friend": "best-friend friend",
    r"going to(?= (?:be|have|get)\b)": "will",
    r"date of birth": "birthday",
    r"grand daughter": "granddaughter",
}

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
NUMBERS = """
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
"""
COLOURS = """
    red orange yellow green blue purple pink brown black white grey gray silver gold golden ginger
    cream navy turquoise violet lilac beige maroon tabby teal crimson scarlet
"""
