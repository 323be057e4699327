"""Words that say nothing about a text's subject."""

_ENGLISH = """
a about above across after again against all along already also although always am among an and
another any anyone anything are around as at be became because become been before being below
between both but by can cannot could did do does doing don down during each either else etc even
ever every few for from further get gets got had has have having he her here hers him his how
however i if in into is it its itself just least less let like ll made make makes many may me might
more most much must my near need no nor not now of off often on once one only onto or other others
our out over own per re really s same several shall she should since so some still such t than that
the their them then there these they this those though three through thus to too two under until up
upon us use used uses using usually ve very via want was way we well were what when where whether
which while who whom whose why will with within without would yet you your
"""

# The furniture of pages and addresses: on pages of every subject.
_VERBS = """
available based called click featuring find include includes including known learn offers provides
read refer refers related see
"""
_WEB = """
www http https com org net edu gov co html htm shtml php asp aspx jsp cfm cgi index default en wiki
wikipedia encyclopedia free home homepage page pages official site website web welcome information
info online article articles features view search results link links latest
best great full top new first blog review reviews news photos pictures video videos images
disambiguation inc ltd llc
"""

# These count only in a text that is in their language: "die" and "war" mean something in English.
_OTHERS = (
    """aber als am an auch auf aus bei bis das dass dem den der des die diese durch ein eine einem
    einen einer eines er es für hat haben ich ihr ihre im in ist kann mit nach nicht noch nur oder
    sein seine sich sie sind so über um und vom von vor war was werden wie wir wird wurde zu zum zur""",
    """à au aux avec ce ces cette comme d dans de des du elle en est et été être il ils l la le les
    leur mais ne nous ont ou par pas plus pour qu que qui sa se ses son sont sur tout très un une vous""",
    """al como con de del desde el en entre es esta este está fue ha la las le lo los más muy no o
    para pero por que se ser sin sobre son su sus también un una y""",
    """ao aos as com como da das de do dos e é ela ele em entre foi mais mas na nas no nos não o os ou
    para pela pelo por que se ser seu sua são também um uma""",
    """al alla anche che come con da dal dei del della delle di e è gli ha i il in l la le lo ma nel
    nella non per più si sono su sua suo tra un una uno""",
    """aan als bij dat de deze die dit door een en er heeft het hij in is je met naar niet of om ook
    op over te tot uit van voor was werd wordt zijn""",
    """af att av de den der det du efter eller en er ett fra från för har i ikke inte kan med men och
    og om på sig som til till var är""",
    """ale by co czy dla do i jak jako je jest jego już na nie o od oraz po pro przez se się są to v ve
    w z za ze że""",
    """ama bir bu çok da daha de en gibi için ile ise kadar mi nasıl ne nedir olan olarak sonra ve
    veya ya""",
    "ei että ja joka jossa kanssa kuin kun mutta myös oli on ovat se sekä sen tai",
    "adalah akan atau dalam dan dari dengan di ini itu juga ke oleh pada sebagai tidak untuk yang",
    """а без более бы был была были было в во все да для до его ее если же за и из или их к как
    который на не но о об он она они от по при с со так также то у уже что это является і та це що""",
    "أن أو إلى التي الذي ذلك على عن في كان لا ما مع من هذا هذه هو هي",
    "इस एक और का कि की के को पर भी में यह से है हैं",
)

ENGLISH = frozenset(_ENGLISH.split())
EMPTY_VERBS = frozenset(_VERBS.split())
WEB = frozenset(_WEB.split())
# The English stop words that may stand inside a name: "Museum of the City".
LINKS = frozenset(["a", "and", "for", "in", "of", "on", "the"])
BY_LANGUAGE = (ENGLISH, *(frozenset(words.split()) for words in _OTHERS))
IN_ANY_LANGUAGE = EMPTY_VERBS.union(*BY_LANGUAGE)

# A pair of characters that holds one of these particles straddles two words.
CHINESE_PARTICLES = frozenset("的了是在和与與及或也就都而被把这這那我你他她它们們吗嗎呢吧啊个個些")
