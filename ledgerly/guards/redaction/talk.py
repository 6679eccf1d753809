"""The words that stand where a password could, and are only talk about one: "it is wrong", "I tried incognito"."""

from ledgerly.guards.redaction.patterns import compiled
from ledgerly.language.dates import MONTH
from ledgerly.language.terms import STOP_WORDS

_BY_ITS_ENDING = compiled(
    r"\w{3,}(?:ed|ing|less|[ai]ble|ory|ive|ous|ful|[st]ions?|ments?|ical|it(?:y|ies)|[ae]nc[ey]|(?<![fl])ly|ally|ully)"
)
_QUALITIES = (
    r"(?:in)?(?:correct|valid|secure|complete)|(?:un)?(?:safe|clear|known|usual|fair)|wrong|right|fine|ok(?:ay)?|good"
    r"|bad|lost|forgot(?:ten)?|weak(?:er)?|strong(?:er)?|broken|long(?:er)?|short(?:er)?|blank|empty|different|same"
    r"|new|old|gone|stolen|urgent|down|slow|hard|easy|simple|complex|true|false|normal|optional|necessary|important"
    r"|strange|weird|odd|stuck|back|done|set|sent|hidden|random|unique|private|public|personal|temporary|default"
    r"|automatic|current|late|silly|stupid|difficult|strict|dead|useless|enough|ready|fresh|case|red|grey|gray|worse"
    r"|better|great|plain|secret|sure|certain|offline|online|down|overdue|mine|ours|yours|n/a|cannot|due|free|likely"
)
_TIMES = (
    r"never|always|twice|thrice|again|now|today|yesterday|tonight|tomorrow|earlier|later|already|still|often|anymore"
    rf"|soon|first|last|time|forever|ages|\w+day|{MONTH}|(?:hour|day|week|month|minute|year)s?"
    r"|(?:some|any|every|no)(?:thing|one|body|where)|both|either|neither|wh\w+ever|another|several|many|each|three|four|five"
)
_THE_SUBJECT = (
    r"(?:pass(?:word|code|phrase|key)|log-?(?:in|on|out)|sign|reset|change|expire|work|match|update|save|enter|continue"
    r"|access|account|e-?mail|link|code|token|key|user(?:name)?|admin|support|help|text|number|letter|character|symbol"
    r"|space|digit|capital|emoji|credential|detail|error|app|browser|page|site|form|field|screen|manager|biometric"
    r"|fingerprint|face|touch|payment|card|money|team|colleague|other|setting|cookie|guest|member|customer|client)s?"
    r"|(?:upper|lower)case|autofill|incognito|mobile|desktop|phone|staff|people|thanks|please|verify|confirm|submit"
    r"|try|use|paste|copy|proceed|unlock|recover|remember|forget|start|open|pay|see|know|fix|spam|junk|policy|history"
    r"|(?:name|rule|hint|prompt|box|issue|problem|length|expiry|recovery|strength|vault|store|step|bug|thing|part|one)s?"
    r"|chrome|safari|firefox|edge|google|microsoft|apple|outlook|gmail|android|windows|okta|azure|bitwarden|lastpass"
    r"|(?:fail|show|say|need|require|contain|include|exist|stop|keep|seem|look|arrive|come|sync|leak|expire|form)s?"
    r"|(?:input|entry|dialog|popup|window|button|option|feature|flow|request|message|reminder|check|meter|tool|file)s?"
    r"|management|protection|generator|timeout|lockout|mismatch|reuse|support|section|question|standard|myself|itself"
    r"|here|there|away|once|anyway|though|either|please|then|also|even|ever|went|came|took|gave|sent|told|kept|does"
)
_BILLING = r"annual|monthly|yearly|starter|basic|standard|premium|business|enterprise|team|refund|invoice|charge"
_LISTED = compiled("|".join([_QUALITIES, _TIMES, _THE_SUBJECT, _BILLING]))


def is_talk(word: str, *, by_ending: bool = True) -> bool:
    word = word.strip(".,!?").lower()
    return word in STOP_WORDS or bool(_LISTED.fullmatch(word) or (by_ending and _BY_ITS_ENDING.fullmatch(word)))
