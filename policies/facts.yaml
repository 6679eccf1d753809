# How the built-in extractor finds the value of a fact. Which kind of fact a sentence states is learned from
# statements.yaml. An LLM uses neither file, unless it fails.
#
# Every list holds regular expressions, any of which may match, as whole words and in any case.
# %name% stands for the entry of that name under `words`. A slot of the profile has:
#   needs                   what must stand in the sentence
#   evidence                lists of words that show such a fact to be stated. The sentence must hold one of each,
#   hints                   or one of these weaker ones, if the classifier is certain
#   not_about               words that show a sentence to be about something else, unless it has a cue
#   find or choices         its value: the group (?P<value>…) or the whole match; or a spelling of a choice
#   else_find               looser patterns, tried only when the classifier is sure
#   cues                    wording that makes this kind of fact likely
#   outright                wording that states it so plainly that the classifier is not asked
#   not_after, not_before   words that rule a value out when they stand directly beside it
#   value_needs             what the value itself must hold
#   message_needs           what must stand somewhere in the message
#   reads_message           the rest of the message may say what the value is

# How likely the classifier must find a fact: with only a hint, without a value, beside a value, and beside a cue too.
certain: 0.85
sure: 0.65
with_value: 0.3
with_cue: 0.1
# An open fact in no known shape has no value to confirm it, so it needs more.
sure_of_open: 0.9

words:
  month:
    - jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    - sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?
  not_a_name:
    - i|we|you|he|she|it|they|me|us|our|my|your|his|her|the|an?|this|that|who|what|which|and|but|so|also|if|is|are|was
    - has|have|will|be|not|no|now|for|to|from|in|on|of|as|at|by|with|since|can|could|should|please|pls|there|here|all
    - hi|hello|hey|dear|thanks|fyi|btw|note|actually|today|maybe|probably|still|currently|just|longer|new|one|stop
    - (?:no|some|every|any)(?:body|one|thing)|\w+day|january|february|march|july|august|(?:septem|octo|novem|decem)ber
    - anyway|well|ok|okay|then|back|until|once|originally|ceo|cfo|coo|cto|true|false|none|sirs?|madam|finance|accounts?|team|department|company|system|person|support|stripe|paypal|invoices?|payments?|owner|contact
    - change|update|set|make|put|add|need|want|like|able|help|wrong|correct|different|same|away|out|when|how|why|does|do
    - \w+'(?:m|ve|re|ll|t|d)|(?:it|he|she|that|who)'s|\w{3,}ing|(?-i:\p{Ll}{3,}ed)|going|previously|unfortunately
  name_word: ['(?!(?!(?-i:(?:Will|May) \p{Lu}\p{Ll}))%not_a_name%(?![\w-]))(?-i:\p{Lu})[\p{L}-]*(?:''(?!s\b)\p{L}+)?(?<=\p{L}{2})']
  proper_name:
    - (?!(?:Dr|Mr|Ms|Mrs)\b)%name_word%(?:(?:\ (?:van|von|de[rnl]?|da|di|la|bin|al)){0,2}\ %name_word%){0,3}
  # Without capitals a word can be a name only if the writer uses none, and no article comes before it.
  lower_case_word: ['(?!%not_a_name%\b)(?-i:\p{Ll}{3,})']
  lower_case_name:
    - (?<=^(?-i:\P{Lu}){0,100})(?<!\b(?:the|our|my|an?|your|that|which) (?:\w+ )?)%lower_case_word%(?:\ %lower_case_word%){0,2}
  name: ['(?P<value>%proper_name%|%lower_case_name%)']
  money: ['bill?ing|invoic\w+|bills|payments|finances?|accounts payable|money|subscription|accounts']
  role:
    - (?:%money%|ap) (?:owner|contact|person|lead|admin\w*|manager)
    - (?:owner|contact|person) (?:of|for) (?:\w+ )?%money%
  does:
    - handl\w+|manag\w+|own(?:s|ing)?|runs?|running|does|pays|approves|oversee\w*|inherited
    - look(?:s|ing)? after|deal\w* with|tak\w+ (?:over|care of)|took over
    - in charge of|resp\w+ for|(?:go-to|contact|person) for
  duty: ['%does%(?: [\w'']+){0,3}? %money%']
  filler:
    - (?:,? (?:is(?:n't)?|has|will|be(?:en)?|now|currently|also|still|not|no longer|does(?:n't)?|just|probably|maybe|might|the|our|new|one|person|who(?:'s)?|(?:from|in) \w+))*
  becomes: ['(?: (?:is(?:n''t)?|was|has|(?-i:will)|should|be(?:en)?|now|not|no longer|probably|changed))*']
  not_a_tax_id: ['INV|PO|VAT|GST|EIN|ABN|TIN|NI[PF]|ID|\d{4}-\d\d-\d\d\b']
  bills: ['bill?(?:s|ing)?|invoic\w+|rec[ei]{2}pts?|statements?|pdfs?|accounts payable|accounting|payables']
  place_word:
    - (?!(?:VAT|Tax|GST|ABN|EIN|Our|The|Invoice|Order|Ticket|Please)\b)(?-i:[\p{Lu}\d#])(?:[\w'/#.-]*\w)?
    - (?-i:d[aeiou]s?|de la|del|la|le|am|an der|rue|avenue|via|ul)
  consent:
    - ask\w*|check\w* (?:in )?with|confirm\w*|consult\w*|approv\w+|permission|consent|sign.?off|ok(?:ay)?|agree\w*
    - go.?ahead|green light|say.so|authori[sz]\w+|clear \w+ with|run [\w ]{1,30} (?:past|by) (?:me|us)
  from_now_on: ['from (?:now|here) on|from today|going forward|in (?:the )?future|all future|always|every time|whenever|as a rule']
  wish:
    - please|pls|plz|kindly|prefer\w*|rather|sooner|want|like|love|need|appreciate|should|must|only|always|never|stop|no
    - don'?t|do not|(?:can|could|would|will) (?:you|u|we)|best|better|ideal|easier|helps?|%from_now_on%
    - (?:^|(?<=[,;:-] )|(?<=and )|(?<=just )|(?<=so ))(?:keep|be|use|give|make|write|put|send|stick|skip|drop|cut|spare|explain|reply|answer|get)
  replies: ['repl(?:y|ies|ying)|answer\w*|respon[ds]\w*|correspond\w*|communicat\w+|explain\w*|explanations?|writ(?:e|ing|ten)|messages|e-?mails']
  lead_in:
    - also|and|fyi|btw|oh|so|actually|now|just so you know|for (?:your|the) records?|heads up|i think|i believe|maybe
    - (?:please )?(?:note|remember|be aware|keep in mind)(?:\ that)?|as an? [\w-]+(?:\ [\w-]+)?
  adverbs:
    - (?:(?:also|now|only|always|never|all|still|ever|mostly|currently|usually|normally|actually|no longer|do(?:es)?(?:\ not|n't)) )*
  stative:
    - uses?|runs?|operates?|employs?|requires?|belongs?|falls? under|hosts?|sells?|follows?|trades?|serves?|rel(?:y|ies)
    - works? (?:in|from|on|with|remote\w*)|pays? (?:by|in|via|through|with|on|\w+ly)|keeps? (?:our|its)|banks? with
    - ends?|starts?|begins?|closes?|(?:reports?|bills?) in|manages?|handles?|approves?|accepts?|allows?|go(?:es)? through
  standing:
    - an? (?!bit|little|lot)\S+|tax\S*|vat\S*|exempt|based|located|registered|headquartered|incorporated|part of|owned
    - (?:down|up) to \d+|fully|closed|open|remote|\d+|\S+ (?:certified|compliant|regulated|funded)|non-?profit|subject to
  ours: ['our|(?:my|the)(?= (?:company|team|business|firm|office))|company']

# A sentence about somebody else gives no fact.
third_party:
  - (?:our|my|an?|another|his|her) (?:\w+ )?(?:client|customer|supplier|vendor|landlord|competitor|neighbou?r|employer)s?(?! invoices| identification)
  - (?:our|my|a) (?:\w+ )?(?:friend|brother|sister|cousin|wife|husband|kid|son|daughter|mom|dad|family|cat|dog)s?(?! company)
  - (?:at|for) (?:our|my|an?) (?:\w+ )?(?:agency|partner|reseller)|next door|one of your|their(?! fault)|(?:on|from|in) your (?:\w+ )?team|your (?:own |company's |billing |support )?(?:vat|tax|address|office|website|status)
  - (?:old|last|previous|former) (?:job|company|employer|provider)|i (?:read|heard) that|dummy data|sample|example(?<!\.example)|help article

# Nor does a value that is somebody else's,
of_another:
  - (?:our|my|the|an?|that) (?:\w+ )?(?!(?:company|business|firm|organi[sz]ation|office|team|account|studio|group|charity|school|practice|shop|year|month)')\w+(?:'s|s') (?:\w+ )?(?:vat|tax|gst|add?ress|billing|e-?mail|time|number|fiscal)
  - (?:his|her|their) (?:own |billing |postal )?(?:vat|tax|gst|add?ress(?! is the one)|time ?zone|billing)
  - (?:home|personal|warehouse|shipping|delivery|return) add?ress
  - (?:for|of) (?:our|my|the|an?) (?:\w+ )?(?:reseller|distributor|partner|contractor|tenant|recipient|auditor|accountant|broker|subsidiary|entity|division|(?:parent|sister) company)
  - ^(?:our|my|the|an?|one of our) (?:(?!invoice|bill)\w+ )?(?:reseller|distributor|partner|contractor|tenant|recipient|(?:sister|parent) company|(?:accountant|auditor|developer|lawyer|colleague|boss)(?= (?:has moved|is in|is on|lives|works in)))s?
# one that is only quoted from somewhere,
quoted:
  - (?:invoice|receipt|bill|statement|page|form|system|invite|site|app|portal|profile|letter|it)s? (?:\w+ )?(?:said|lists?|gives|has)(?! (?:to|changed|been))
  - (?<!should |to |must |please )(?:shows|showed|says|reads|states|displays|suggests|defaults? to)|(?:invoices|receipts|bills) (?:\w+ )?(?:show|say|read)(?<!should \w+|must \w+|to \w+)
  - (?<!(?:could|can|would|will) )you (?:keep \w+ing|said|wrote|put|quoted|printed|have (?:me|us) down|(?:still )?(?:think|list|show))|read out|sender|dummy
  - assum(?:es|ed)|claim(?:s|ed|ing)|pretend\w*|(?<!i |we )(?:thinks|thought)|(?:scam|phishing|fake|spoof)\w*
# one that is only named in a complaint,
complaint:
  - (?:not|never|\w+n't|stopped) (?:\w+ )?(?:arriv|receiv|reach|gett|got|com|show|appear|print)\w*(?! (?:me|us)\b)|(?:is|are)(?:n't| not) (?:on|in) (?:the|our|my|any)
  - you(?:'re| are)? still \w+|(?:keeps?|still) (?:going|being|coming|getting)
# or a request for one occasion.
one_occasion:
  - (?:just|only) (?:for )?(?:the|this|that|one|last)(?:\ \w+){0,2} (?:invoice|receipt|statement|bill|once|time|reply|answer)|one-off
  - (?:for|on|about) this (?:one|ticket|case|issue|matter)|this one(?! is)|this once
  - (?:just|only) this month(?=.* the (?:invoice|receipt))
  - (?:re-?send|send|forward|e-?mail|post|mail) (?:me |us )?(?:a copy|(?:the|my|our|this|that|last)(?:\ [\w']+){0,2} (?<!billing |new |ly )(?:invoice|receipt|statement|card|parcel|order|refund)|(?:invoice|receipt) [#a-z_-]*\d+)

# A value is being given up if a negation or one of these comes before it in its clause,
given_up_before: ['(?:i|we) (?:said|asked for)|disregard|ignore|delete|old|previous(?:ly)?|former(?:ly)?|used to|gave up|instead of|rather than|remove|hate|avoid|enough|off the|wrong|incorrect|than(?: \w+){0,3}']
# or one of these follows it.
given_up_after:
  - (?:was|used to be) (?:our|the)|no longer|not any ?more|no use|left|was cancell?ed|moved to|retiring|leaving|shut down|closed|invalid|obsolete|retired|wrong|incorrect|(?:our|the) old|is(?:n't| not)|will not|won't
  - by (?:accident|mistake)|in error|do(?:es)?(?:n't| not) (?:work|handle|suit|exist)|never (?:reach|work|get)\w*|used to
  - (?:is|are) (?:\w+ )?(?:useless|a pain|bad|worst|terrible|awful|hopeless|hard|difficult|annoying|no good|least|last)

profile:
  billing_owner:
    outright: ['(?-i:\p{Lu})\w+ (?:has left(?=\W*$|,| the company| us)|left the company|no longer works (?:here|for us|with us))']
    message_needs: ['%money%|bill\w+|ap|payables|books|bookkeep\w+|cheques|charges|purse|pay(?:s|ing)|left|leaving|no longer|(?:took|tak\w+) over']
    find:
      - "%name%(?:'s)?(?: \\([^)]{1,40}\\))?%filler% (?:%role%|%duty%)"
      - '%name% (?:down )?(?:as|to be|becomes|(?:has |is )?(?:tak\w+|took) over as)%filler% (?:%role%|\w+ %duty%)'
      - '%name% (?:has |is )?(?:(?:replac|succeed)\w* \w+(?: \w+)?|covering) as%filler% %role%'
      - '%role%(?: here| for us| on file)?%becomes%(?: from \w+(?: \w+)? to|:| to| -| =)? %name%(?! to )'
      - '%money%(?: \w+){0,4} (?:(?:handled|managed|owned|run|looked after) by|(?:handed|passed|over) to) %name%'
      - "(?:name is|i'm|i am|this is|hired|meet) (?P<value>%proper_name%)[^.]{0,30}? (?:%duty%|%role%)"
      - '(?<=%money%[^.]{0,40})(?P<value>%proper_name%)(?= is (?:who|the (?:one|person)|your))'
      - '%money% (?:\w+ ){0,5}(?:go|goes|put|directed|addressed) to (?P<value>%proper_name%)(?![^.]{0,20}\d)'
      - '(?P<value>%proper_name%)(?= (?:has left|left (?:the|us|our)|no longer works|is no longer with))'
      - '(?P<value>%proper_name%)%filler% (?:(?:took|tak\w+) over|replace[sd] (?:him|her|them))(?! (?:our|the) )'
    else_find: ['(?<!^\W*|(?-i:\p{Lu})\p{L}+ |\b(?:dear|in|the|at|since|our) )%proper_name%', '^%proper_name%(?= (?:is|has|will|now|\w+s)\b)']
    cues: ['%role%|%duty%']
    not_after: ['(?:replac|succeed)\w+|while']
    reads_message: true

  contact_channel:
    hints: ['(?<!for |help |let |to )(?:me|us)|contact|communication|usual']
    needs: ['e-?m(?:ai|ia)l\w*|inbox|in writing|(?:tele)?phon\w+|call\w*|ring\w*|chat|in-app']
    evidence:
      - - (?:contact|reach|get hold of|get in touch with|get|update|keep|catch) (?:me|us)|(?:be|being) (?:contacted|reached|called|phoned|emailed)
        - prefer\w*|rather|sooner|(?:best|easiest|only|worst|quickest) (?:way|for|by|channel)|(?:is|are|works?) (?:\w+ )?(?:best|better|easier)|suits
        - (?:e-?mail|phone|call|chat|ring|writing)s?(?:\ me| us)?,? (?:only|instead|please|pls)|(?:only|just|always) (?:\w+ )?(?:e-?mail|phone|call|chat|ring)
        - stop|quit|no more|(?:don'?t|do not|never) (?:\w+ )?(?:e-?mail|phone|call|ring|chat)\w*|stick (?:to|with)|default|channel|contact method
        - '%from_now_on%|(?:phone|e-?mail) us(?=\W*$)|(?:everything|communication|correspondence|contact|updates|replies) (?:\w+ ){0,3}(?:by|via|in|over|through)'
    choices:
      email: ['e-?m(?:ai|ia)l(?:s|ing|ed)?(?! address)|(?<=(?:is|via|to|use) my )inbox|in writing']
      phone: ['(?:tele)?phon(?:e|ing|ed)(?! number)(?: calls?)?|call(?:s|ing|ed)?|ring(?:ing)?']
      chat: ['(?:live |in-app )?chat|in-app mess\w+']
    cues:
      - (?:contact|reach|get hold of) (?:me|us) (?:by|via|on|through|over)|contact (?:method|channel|preference)
      - (?:stop|quit|don'?t|do not|never|no more|always|only|prefer)(?:\ use| by| via| the| live)? (?:e-?mail|phon|call|ring|chat)\w*
      - (?:e-?mail|phone|call|chat)s? (?:me |us )?(?:only|instead|%from_now_on%)|(?:phone|e-?mail) us(?=\W*$)|default
    not_after: ['my|your|that|last|(?:thru|through) the|api|billing|invoice|asked for']
    not_before: ['me (?!(?:mon|tues|wednes|thurs|fri)day)(?-i:\p{Lu}\p{Ll}+)|(?:me|us) (?:back|today|now|at|about (?:this|it|that)|the|an?)|the(?! default)|it|notifications?|list|widget|window is|button']

  billing_email:
    outright: ['(?:our|my) (?:new )?(?:billing|invoice) e-?mail(?: address)? (?:is|will be)']
    needs: ['(?<=@)\w+']
    message_needs: ['%bills%|%money%|invoc\w+|amount due|charges?']
    find: ['(?<![.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+']
    cues: ['(?:billing|invoice) (?:e-?)?mail|%bills% (?:should |must )?(?:go |be sent )?to|add?ress for %bills%']
    not_after: ['(?:log|sign)\w* ?in (?:as|with|is)|(?:came|mail|message) from|(?:was|were|got) sent to|went to|b?cc:?|copy(?: in| to)?']
    reads_message: true

  billing_address:
    outright: ['(?:our|my) (?:new )?(?:billing |postal |invoice )?address (?:is|will be|changes to|has changed to)|bill-to']
    not_about: ['lives?|living|hotel|payee|deliver\w*|ship\w*|parcels?|atm']
    needs: ['\w*\d\w*']
    message_needs: ['add?ress\w*|%bills%|billed|moved?|moving|relocat\w+|post\w*|mail|office|premises|registered|located|based']
    find:
      - (?<![$€£])(?!%place_word% (?:Our|The)\b)%place_word%(?:\.?(?:,? |,?\n)%place_word%){2,24}
      - (?<=(?:\bis|\bto|\bnow|\bat|:| -)\s)(?-i:(?:p\.?o\.? box |(?:unit|flat|suite) )?\d[^.!?A-Z]{5,100}\d\w{0,2})
    cues: ['(?:billing|postal|invoice|new) add?ress|bill to']
    value_needs:
      - ['\w*\d\w*']
      - - st|street|rd|road|ave|avenue|lane|ln|drive|dr|way|court|ct|place|square|plaza|blvd|boulevard|terrace|cres(?:cent)?|close|row
        - suite|floor|unit|plot|box|quay|park|rua|rue|via|calle|avenida|ul|(?<=, )\d[\d -]{3,6} (?!%month%)\p{L}{3,}
        - \w+(?:stra(?:ß|ss)e|str|weg|platz|gasse|allee|gracht|straat|laan|gatan|vägen|gade|vej|katu|veien)
        - (?<=, .*)\d{4,6}$
        - (?-i:^\d{1,5}[a-z]?(?:\ \p{Lu}\w+){1,4},\ \p{Lu}\w+)  # a number, a name and a town, whatever the street is called
        - hill|parade|gardens|grove|mews|walk|green|wharf|highway|hwy|parkway|circle|broadway|gate|yard
    reads_message: true

  tax_id:
    outright: ['(?:our|my) (?:\w+ )?(?:vat|gst|tax|ein|abn|uid)(?: \w+\.?)?(?: is(?: now)?|:| \()(?= ?\w{0,4}[ -]?\d)']
    needs: ['\w*\d\w*']
    find:
      - (?<![$€£#.+-])(?!%not_a_tax_id%)(?:[a-z]{1,4}-?|(?-i:[A-Z]{2,3}) )?\d[\da-z]*(?:[ ./-]\d[\da-z]*)*(?:\ ?(?:MWST|TVA|IVA|MVA|RT\d{4}))?(?![.-]\w)
    cues: ['vat|gst|tax ?(?:id\w*|no|nr|number|reg\w*|code)|gstin|ein|abn|nip|nif|cif|iva|tva|ust-?id\w*|cnpj|uen']
    not_after: ['(?:invoice|order|ticket|phone|call|account|card|po)(?: number| no\.?| is| on| at)*']
    value_needs: [['^(?:\D*\d){7,15}\D*$']]
    message_needs: ['vat|tax\w*|[gh]st\w*|ein|abn|tin|ni[pf]|cif|iva|tva|btw|ust|uid|mwst|cnpj|rfc|uen|fiscal|identif\w+']
    reads_message: true

  language:
    not_after: ['can (?:write|speak|read|manage)|(?:bad|poor|little|some)']
    hints: ['(?:want|like|need)(?: everything)?(?: in)? (?-i:\p{Lu})\w+|us|language (?:i|we) want|continue in|antwoord\w*|graag']
    evidence: [['%replies%|prefer\w*|(?:my|our) language|speak|talk|support|help|please|pls|rather|stick|switch|%from_now_on%|répond\w+|antworten|schreiben|escrib\w+|por favor|bitte']]
    not_about: ['app|dashboard|interface|ui|menus?|(?:web)?site|software|product|screens?|invoices?|reports?|keyboard|translat\w+|articles?|docs|learn\w*']
    choices:
      Arabic: [arabic|العربية]
      Chinese: [chinese|mandarin|中文]
      Czech: [czech|čeština]
      Danish: [danish|dansk]
      Dutch: [dutch|nederlands]
      English: ['(?<!plain |simple |my )english']
      Finnish: ['finnish|suom(?:i|eksi)']
      French: ['french|fran[cç]ais']
      German: [german|deutsch]
      Greek: [greek]
      Hebrew: [hebrew]
      Hindi: [hindi]
      Hungarian: [hungarian|magyar]
      Indonesian: [indonesian]
      Italian: [italian|italiano]
      Japanese: [japanese|日本語]
      Korean: [korean|한국어]
      Norwegian: [norwegian|norsk]
      Polish: ['polish|polsk[iu]']
      Portuguese: ['portuguese|portugu[eê]s']
      Romanian: [romanian]
      Russian: [russian]
      Spanish: ['spanish|espa[nñ]ol']
      Swedish: [swedish|svenska]
      Thai: [thai]
      Turkish: [turkish|türkçe]
      Ukrainian: [ukrainian]
      Vietnamese: [vietnamese]
    cues:
      - (?:repl|respon|answer|writ|communicat|correspond)\w*(?:\ \w+){0,3} in \w+|language(?:\ preference)?(?::| is)
      - répond\w+|antworten|schreiben|escrib\w+|por favor|bitte
    not_before:
      - vat|tax|bank|law|office|entity|company|team|card|branch|subsidiary|address|customers?|clients?|market
      - number|account|keyboard|time|food|class|lessons?

  time_zone:
    outright: ['(?:our|my) time ?zone is']
    evidence: [['we|our|us|i|my|me|here|team|office|company|everyone|time ?zone|tz|please|pls|schedule|based|should be|on']]
    needs: ['time|(?:time ?)?zone|tz|utc|gmt|(?-i:[A-Z]{1,3}[TKB])|[a-z]{1,2}[sde]t(?<!last|just|best|must|most|cost|list|post|test|fast|past|get|let|set|yet|met|pet)|\w+/\w+|pacific|eastern|mountain|central|atlantic']
    find:
      - (?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/\w+(?:/\w+)?|(?:utc|gmt)(?:\ ?[+−-] ?\d{1,2}(?::?\d\d)?)?
      - '[ce]es?t|[ecmp][sd]t|a[ecw][sd]t|nz[sd]t|[bhijk]st|sast|sgt|hkt|msk|brt|(?-i:[ECMP]T|WES?T|[EWC]AT|WIB|(?!POST|MUST|JUST|LAST|TEST|REST|BEST|LIST|COST|LOST|FAST|MOST|[GHP]ST\b)[A-Z]{1,2}[SD]T)'
      - (?-i:(?:Pacific|Eastern|Mountain|Central|Atlantic)(?:\ European)?(?! (?!Time|Standard)[A-Z][a-z]))
      - (?:pacific|eastern|mountain|central|(?<=(?:on|in) )(?-i:[A-Z]\w+(?:\ [A-Z]\w+)?))(?= time\b)
    cues: ['(?:our|my) time ?zone|tz|(?:we|i)\S* (?:are |am )?on (?:\w+ time|(?-i:[A-Z]{3,4}))|(?-i:[A-Z]{2,3}T) here']
    not_after: ['\S*\d(?: ?[ap]m)?|noon|midnight|shows?|says?|chose|picked']

  reply_style:
    hints: ['(?<!this |that |last )%replies%(?! is| was)|style|tone|from support|as a general rule']
    needs: ['short\w*|brief\w*|brevity|concise|succinct|terse|points?|tl;?dr|paragraphs|minimum|essays?|words|register|sentences|lines|bullet\w*|lists?|detail\w*|thorough\w*|comprehensive|depth|explanations?|step|long\w*|formal\w*|professional|plain|simple|everyday|(?:non-?)?technical|layman\S*|jargon|lingo']
    evidence:
      - ['%wish%']
      - ['%replies%|tone|bullet\w*|jargon|plain \w+|keep (?:it|them|things|everything)|be (?:\w+ )?(?:brief|concise|thorough|formal)|to the point|tl;?dr|%from_now_on%']
    not_about: ['(?:help me|show me) \w+|when (?:i|we) ask about|error messages?|(?:details?|explanation|list|steps) (?:on|about|of|for) (?:this|that|the|my|how|why)|explain (?:this|that|why|how|what|the)']
    choices:
      short:
        - (?<!story )short(?:er)?(?! (?:by|of|on|notice))|brief(?:er|ly)?|brevity|concise|succinct|terse|to the point(?! where| of)|tl;?dr
        - (?:one or two|a couple of|a few|two) (?:sentences|lines)
      bullets: ['bullet(?:s|ed|.points?)?|dot points|(?:as|in) (?:a )?(?:numbered )?lists?|point form']
      detailed:
        - (?:more|full|lots of|plenty of|much|in|all the) details?|detailed|thorough(?:ly)?|comprehensive|in.depth
        - full explanations?|step.by.step|long(?:er)? (?:answers|replies|version)
      formal: ['formal(?:ly)?(?! (?:complaint|notice|request|quote))|professional(?! plan)']
      plain:
        - (?:plain|simple|everyday) (?:english|language|words|terms)|non-?technical|layman'?s
        - (?:no|without|skip the|avoid|drop the|free of) (?:\w+ )?(?:jargon|lingo|technical terms)
    cues: ['(?:your|all|the) (?:replies|answers)|keep (?:it|them|things|replies|answers)|tone|bullet points']

  ask_first:
    hints: ['be (?:asked|consulted)|(?:past|from|with|asked) (?:me|us)|go-ahead|(?:my|our) (?:ok|permis+ion|approval|consent)|ask first|wait for']
    not_about: ['pop-?ups?|how (?:do|can) (?:i|we)|(?:i|we)(?:''ll| will| (?:need|have|want) to) (?:check|ask|confirm|get)']
    needs: ['yes|first|before\w*|ahead|prior|advance|without|w/o|unless|until|(?:past|by|with) (?:me|us)|%consent%']
    evidence:
      - ['chang\w+|amend\w*|settings|modif\w+|adjust\w*|alter\w*|edit\w*|touch\w*|updat\w+|(?:up|down)grad\w+|(?:any|no|some)thing|act|acting|action|(?:me|us) first']
      - ['%wish%|(?:ask|check with|consult|confirm with) (?:me|us)|nothing|standing|rule|policy']
    choices:
      "no": ["(?:(?:no|don'?t|do not|no longer) (?:need|have) to (?:ask|check|confirm)|stop asking)(?: with)?(?: me| us)? (?:before|first)"]
    message_needs: ['%consent%|first|before\w*|without|unless|until|past (?:me|us)']
    cues:
      - '(?<!\b(?:i|we)(?:''ll| will| (?:need|have|want) to)? )%consent%\b[^.]{0,40}(?:before|ahead of|prior to) (?:\w+ ){0,3}(?:chang|modif|adjust|alter|edit|touch|updat)\w*'
      - (?:never|don'?t|do not|no) (?:\w+ ){0,2}(?:chang|touch|alter|modif|edit)\w*[^.]{0,40}without (?:\w+ ){0,2}%consent%

# Any other clause is an open fact if it starts like one of these,
open_facts:
  - ^(?:%lead_in%[,:]? )*(?:we(?:'re| are(?:n't)?|'ve been| have been) %adverbs%(?:not )?%standing%|we %adverbs%%stative%)
  - ^(?:%lead_in%[,:]? )*we(?:'ve| have)? %adverbs%(?:have|got) (?:about |around |over |roughly )?(?:\d+|two|three|four|five|six|ten|offices)
  - ^(?:%lead_in%[,:]? )*we %adverbs%(?:have an? (?:\w+ )?(?:office|branch|team|subsidiary|contract|policy)|need [\w -]{2,40} on (?:every|each|all|our))
  - ^(?:%lead_in%[,:]? )*we(?:'ve| have)? (?:lost our \w+ (?:exemption|status)|(?:switched|moved|migrated) (?:our \w+ )?(?:from \w+ )?to \w+(?:\ \w+)? for)
  - ^(?:%lead_in%[,:]? )*%ours%(?:\ [\w'-]+){1,4} %adverbs%(?:is|are|has|needs?|must|%stative%)
  - ^(?:%lead_in%[,:]? )*(?:every|each|all|our)(?:\ \w+){0,2} (?:invoice|purchase|order|payment)s? (?:needs?|must|requires?|should|ha(?:s|ve) to)
  - ^(?:%lead_in%[,:]? )*(?:%proper_name% %adverbs%(?:runs|handles|manages|leads|owns|looks after|is) our|there are (?:\w+ ){1,2}of us)
# or tells of a change,
changes:
  - ^(?:%lead_in%[,:]? )*(?:we|%ours%(?:\ \w+){1,2})(?:'ve|'re| have| has| are)? (?:(?:just|now|recently|finally|since|all|also) )*(?:switched|moved|migrated|changed|swapped|replaced|relocated|rebranded|renamed|transitioned|gone over|went over|ditched|dropped|grown|grew)(?=.* (?:to|onto|with|for|as)\b)
  - ^(?:%lead_in%[,:]? )*we(?:'ve| have)? (?:replaced|swapped) (?-i:\p{Lu})\w+ (?:with|for)
  - ^(?:%lead_in%[,:]? )*we(?:'re| are)? (?:now (?:on|with|using|paying|hosted)|(?:\w+ing|hosted|on) .{2,40} (?:now|these days))
# or gives one of the attributes in memory.yaml a value, after one of these,
in_the_present:
  - ^(?:%lead_in%[,:]? )*(?:we|we're|we've got|(?:all )?our|staff|everyone|every\w*|all|there are|\w+ here)(?!'ll| will| would| could| had| were| was| \w+ed\b| need| want| can)
# unless it tells of a passing matter, or of something that the billing records know better.
passing:
  - charged|charges?|billed|refund\w*|twice|double|duplicate|money|(?<!by |by credit )card|plan|(?:latest|last) (?:invoice|bill|payment)
  - order (?:ref\w*|number|no|id)(?<!purchase .*)|ticket|tracking
  - add?ress|errors?|problems?|issues?|questions?|wrong|broken|down(?! to)|missing|stuck|blank|slow|expired|incorrect|higher|different
  - fail\w*|declin\w+|bounced|overdue|late|unpaid|(?:un)?happy|angry|upset|furious|confused|away|sick|holiday|vacation
  - (?:is|are|been) (?:no(?! longer)|so|really|super|very|such|awesome|great|nice|amazing)|next (?:week|month)
  - that\W*$|again|today|yesterday|tomorrow|right now|at the moment|this|these|still|too|you|your
  - (?:is|are|\w+'re) (?:not |now |currently )?(?!billing|accounting|marketing)\w+ing

# A sentence in any other shape is an open fact if the classifier is sure, and it is about the customer.
about_us: ['we|our|ours|(?:for|of) us|here|everyone|company|staff|team|headcount|office|(?:every|each|all) \w+']

lasting: ['%stative%|%does%|(?:is|are|we''re) (?:\w+ )?(?:on|with|in|at|an?|based|\d+|(?-i:[A-Z]\w+))|needs?|must|ha(?:s|ve) (?:to|an?|\d+)|\d\w*|only|always|never|policy|(?:do|keep|sign) (?:all|our|in)']

# With words such as "this week", one of these makes a temporary fact.
arrangements:
  - (?<!\b(?:i|we)(?:'ll| will) [^,;]{0,80})(?:send|forward|deliver|ship|mail|post|direct|reach|contact|call|phone|ring|e-?mail|text|copy|cc|use|hold) \w+|office is closed|is covering
  - (?:i|we)(?:'m|'re|'ll be| am| are| will be) (?:away|out|off|travell?ing|on (?:leave|holiday|vacation)|staying|unreachable|closed)
