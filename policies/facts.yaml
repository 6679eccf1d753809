# How the built-in extractor reads facts out of English sentences. An LLM does not use this file.
#
# Every entry is a list of regular expressions, any of which may match, as whole words and in any case.
# %name% stands for the entry of that name under `words`. A rule has:
#   find or choices   where the value is: the group (?P<value>…) or the whole match; or a spelling of a choice
#   needs             groups of cues, each of which the sentence must hold
#   message_needs     a cue anywhere in the message
#   unless            cues that rule the sentence out
#   not_after, not_before   words that rule a value out when they stand directly beside it
#   value_needs       something that the value itself must hold

words:
  month:
    - jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    - sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?
  not_a_name:
    - i|we|you|he|she|it|they|me|us|our|my|your|his|her|the|an?|this|that|who|what|which|and|but|so|also|if|is|are|was
    - has|have|will|be|not|no|now|for|to|from|in|on|of|as|at|by|with|since|can|could|should|please|pls|there|here|all
    - hi|hello|hey|dear|thanks|fyi|btw|note|actually|today|maybe|probably|still|currently|just|longer|new|one|stop
    - (?:no|some|every|any)(?:body|one|thing)|\w+day|january|february|march|july|august|(?:septem|octo|novem|decem)ber
    - finance|accounts?|team|department|company|system|person|support|stripe|paypal|invoices?|payments?|owner|contact
    - change|update|set|make|put|add|need|want|like|able|help|wrong|correct|different|same|away|out|when|how|why|does|do
    - \w+'(?:m|ve|re|ll|t|d)|(?:it|he|she|that|who)'s|\w{3,}ing|(?-i:\p{Ll}{3,}ed)|going|previously|unfortunately
  name_word: ['(?!%not_a_name%(?![\w-]))(?-i:\p{Lu})[\p{L}-]*(?:''(?!s\b)\p{L}+)?(?<=\p{L}{2})']
  proper_name:
    - (?:(?:Dr|Mr|Ms|Mrs)\.? )?%name_word%(?:(?:\ (?:van|von|de[rnl]?|da|di|la|bin|al)){0,2}\ %name_word%){0,3}
  # Without capitals a word can be a name only if the writer uses none, and no article comes before it.
  lower_case_word: ['(?!%not_a_name%\b)(?-i:\p{Ll}{3,})']
  lower_case_name:
    - (?<=^(?-i:\P{Lu}){0,100})(?<!\b(?:the|our|my|an?|your|that|which) (?:\w+ )?)%lower_case_word%(?:\ %lower_case_word%)?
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
  bills: ['bill?(?:s|ing)?|invoic\w+|rec[ei]{2}pts?|statements?|pdfs?|accounts payable|accounting|payables']
  place_word:
    - (?!(?:VAT|Tax|GST|ABN|EIN|Our|The|Invoice|Order|Ticket|Please)\b)(?-i:[\p{Lu}\d#])(?:[\w'/#.-]*\w)?
    - (?-i:d[aeiou]s?|de la|del|la|le|am|an der|rue|avenue|via)
  consent:
    - ask\w*|check\w* (?:in )?with|confirm\w*|consult\w*|approv\w+|permission|consent|sign.?off|ok(?:ay)?|agree\w*
    - go.?ahead|green light|say.so|authori[sz]\w+|clear \w+ with|run [\w ]{1,30} (?:past|by) (?:me|us)
  from_now_on: ['from (?:now|here) on|going forward|in (?:the )?future|always|every time']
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
    - fully|closed|open|remote|\d+|\S+ (?:certified|compliant|regulated|funded)|non-?profit|subject to
  ours: ['our|(?:my|the)(?= (?:company|team|business|firm|office))|company']

# A sentence about somebody else gives no fact.
third_party:
  - (?:our|my|an?|another|his|her) (?:\w+ )?(?:client|customer|supplier|vendor|landlord|competitor|neighbou?r|employer)s?(?! invoices)
  - (?:our|my|a) (?:\w+ )?(?:friend|brother|sister|cousin|wife|husband|kid|son|daughter|mom|dad|family|cat|dog)s?(?! company)
  - their|your (?:own |company's )?(?:vat|tax|address|office|team|website|status|agent|colleague)

# A value is being given up if a negation or one of these comes before it in its clause,
given_up_before: ['old|previous(?:ly)?|former(?:ly)?|used to|gave up|instead of|rather than|remove|hate|avoid|enough']
# or one of these follows it.
given_up_after:
  - no longer|not any ?more|no use|left|shut down|closed|invalid|obsolete|retired|wrong|is(?:n't| not)
  - do(?:es)?(?:n't| not) (?:work|handle|suit)|never (?:reach|work|get)\w*|(?:is|are) (?:useless|a pain|bad)

profile:
  billing_owner:
    - find:
        - "%name%(?:'s)?(?: \\([^)]{1,40}\\))?%filler% (?:%role%|%duty%)"
        - '%name% (?:down )?(?:as|to be|becomes|(?:has |is )?(?:tak\w+|took) over as)%filler% (?:%role%|\w+ %duty%)'
        - '%name% (?:has )?replace[sd] \w+(?: \w+)? as%filler% %role%'
        - '%role%(?: here| for us| on file)?%filler%(?: should be| changed)?(?: from \w+(?: \w+)?)?(?::| to| -)? %name%'
        - "(?:%duty%|%role%)[^.]{0,40}? (?:it's|that's|is(?: since \\w+| now)?) (?P<value>%proper_name%)"
        - '%money%(?: \w+){0,4} (?:go(?:es|ing)? (?:through|to)|belongs? to|(?:sits?|now|lies) with) (?P<value>%proper_name%)'
        - '%money%(?: \w+){0,4} (?:(?:handled|managed|owned|run|looked after) by|(?:handed|passed) (?:over )?to) %name%'
        - '(?:hand|pass|transfer)\w* (?:over )?(?:the |our )?%money%(?: \w+){0,2} to %name%'
        - "(?:name is|i'm|i am|this is|hired|meet) (?P<value>%proper_name%)[^.]{0,30}? (?:%duty%|%role%)"
        - '(?P<value>%proper_name%)(?= (?:has left|left (?:the|us|our)|no longer works|is no longer with))'
    - find: ['(?P<value>%proper_name%)%filler% (?:(?:took|tak\w+) over|replace[sd] (?:him|her|them))(?! (?:our|the) )']
      message_needs: ['%money%']

  contact_channel:
    - choices:
        email: ['e-?mail(?:s|ing|ed)?(?! address)']
        phone: ['(?:tele)?phon(?:e|ing|ed)(?! number)(?: calls?)?|call(?:s|ing|ed)?|ring(?:ing)?']
        chat: ['(?:live |in-app )?chat']
      needs:
        - - (?:contact\w*|reach\w*|get (?:hold of|in touch|back to)|communicat\w+|follow.?ups?|correspond\w*|msg|message|ping) (?:with )?(?:me|us|by|via|through|over|method|channel|preference|is|should)
          - prefer\w*|rather|stick (?:to|with)|(?:works?|is|are|suits? \w+) (?:the )?(?:best|better|easie\w+)
          - best way|only (?:way|thing|channel)|all contact|(?:phone|call|ring|e-?mail) (?:me|us)|give (?:me|us) a (?:call|ring)
          - (?:e-?mail|phone|call|ring|chat)s? (?:only|instead|please|pls|whenever|next time|%from_now_on%)
          - (?:stop|quit|don'?t|do not|never|no more|always|only|just|please|pls|use|switch(?:\ \w+)? to)(?:\ use| by| via| the| live)? (?:e-?mail|phon|call|ring|chat)\w*
      unless:
        - (?:e-?mail|send) (?:me |us )?(?:the|an?|it|that|this|them|invoices?|receipts?|copies)|\S+@\S+
        - call (?:it|this|that|(?:me|us) back)|(?:call|ring|phone) (?:me|us) (?:today|now|at|when)
        - about (?:this|it|that)|asap|right (?:now|away)|urgently|immediately|tried|(?:did|could)n'?t
        - never (?:arrived|came|got|received)|(?:you|someone|nobody|he|she|they) (?:\w+ )?(?:called|e-?mailed|phoned|rang|said|promised)
      not_after: ['my|your|an|that|this|last|api|billing|invoice|asked for']

  billing_email:
    - find: ['(?<![.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+']
      message_needs: ['%bills%(?![\w.+-]*@)']
      unless: [phishing|resend|a copy]
      not_after: ['(?:log|sign)\w* ?in (?:as|with|is)|(?:came|mail|message) from|(?:was|were|got) sent to|went to']

  billing_address:
    - find:
        - (?<![$€£])(?!%place_word% (?:Our|The)\b)%place_word%(?:\.?(?:,? |,?\n)%place_word%){2,24}
        - (?<=(?:add?ress(?:\ is| to| is now|:)|bill to:?)\s)(?:p\.?o\.? box |\d)[^.!?]{5,150}\w
      message_needs: ['add?ress\w*|%bills%|(?:we|office|company)(?:''ve| have| has)? (?:moved|relocated)|registered (?:at|office)']
      value_needs:
        - ['\w*\d\w*']
        - - st|street|rd|road|ave|avenue|lane|ln|drive|dr|way|court|ct|place|square|blvd|boulevard|suite|floor|box|quay
          - terrace|close|park|row|rua|rue|via|calle|avenida|plaza|ul|(?<=, )\d[\d -]{3,6} (?!%month%)\p{L}{3,}
          - \w+(?:stra(?:ß|ss)e|str|weg|platz|gasse|allee|gracht|straat|laan|gatan|vägen|gade|vej|katu|veien)

  tax_id:
    - find:
        - (?<![$€£#.-])(?!INV|PO|VAT|GST|EIN|ABN|TIN|NI[PF]|ID|\d{4}-\d\d-\d\d\b)(?:[a-z]{2,4}-?|(?-i:[A-Z]{2,3}) )?\d[\da-z]*(?:[ ./-]\d[\da-z]*)*(?:\ ?(?:MWST|TVA|IVA|MVA|RT\d{4}))?
      message_needs:
        - vat|tax|gst(?:in)?|hst|ein|abn|tin|ni[pf]|cif|iva|tva|btw-?n\w+|ust-?id\w*|uid|mwst|cnpj|rfc|siret|uen
        - employer identification
      not_after: ['(?:invoice|order|ticket|phone|call|account|card|po)(?: number| no\.?| is| on| at)*']
      value_needs: [['^(?:\D*\d){7,15}\D*$']]

  language:
    - choices:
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
      needs:
        - - repl(?:y|ies)|respon\w+|answer\w*|writ(?:e|ing)|communicat\w+|correspond\w+|language|prefer\w*|messages?
          - speak|switch|use|want|stick|easier|we'd like|only|please|pls|%from_now_on%
          - répond\w+|antworten|schreiben|escrib\w+
      not_before:
        - vat|tax|bank|law|office|entity|company|team|card|branch|subsidiary|address|customers?|clients?|market
        - number|account|keyboard|time|food|class|lessons?

  time_zone:
    - find:
        - (?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/\w+(?:/\w+)?|(?:utc|gmt)(?:\ ?[+−-] ?\d{1,2}(?::?\d\d)?)?
        - (?!west)[cew]es?t(?<!wet)|[ecmp][sd]t|a[ecw][sd]t|nz[sd]t|[bijk]st|sast|sgt|hkt|msk|brt|(?-i:[ECMPW]T|WET|[EWC]AT)
        - (?-i:(?:Pacific|Eastern|Mountain|Central)(?:\ European)?(?! (?!Time|Standard)[A-Z][a-z]))
        - (?:pacific|eastern|mountain|central|(?<=on )(?-i:[A-Z]\w+(?:\ [A-Z]\w+)?))(?= time\b)
      needs:
        - - time ?zones?|tz|i'm|we're|local time|hours|our time|times in
          - (?:we|i|team|everyone|office|ours)(?:'s)?(?:\ \w+){0,3} (?:on|in|is|are|keep|use|follow)
      not_after: ['\S*\d(?: ?[ap]m)?|noon|midnight|shows?|says?']

  reply_style:
    - choices:
        short:
          - (?<!story )short(?:er)?(?! (?:by|of|on|notice))|brief(?:er|ly)?|brevity|concise|succinct|terse|to the point
          - (?:one or two|a couple of|a few|two) (?:sentences|lines)
        bullets: ['bullet(?:s|ed|.points?)?|(?:as|in) (?:a )?(?:numbered )?lists?|point form']
        detailed:
          - (?:more|full|lots of|much|in|all the) details?|detailed|thorough(?:ly)?|comprehensive|in.depth
          - full explanations?|step.by.step|longer (?:answers|replies)
        formal: ['formal(?:ly)?(?! (?:complaint|notice|request|quote))|professional(?! plan)']
        plain:
          - (?:plain|simple|everyday) (?:english|language|words|terms)|non-?technical|layman'?s
          - (?:no|without|skip the|avoid|drop the) (?:\w+ )?jargon
      needs:
        - - repl(?:y|ies)|answers?|respon\w+|messages|explanations?|explain things|tone|keep (?:it|them|things)
          - write|address (?:me|us)|jargon|bullets?|%from_now_on%
        - - please|pls|kindly|keep|prefer\w*|rather|want|like|need|only|just|be|use|stick|make|give|(?:can|could) you
          - no more|stop|%from_now_on%
      unless: ['thanks? (?:you )?for|(?:was|were|too) \w+|report|invoice|breakdown|receipt']

  ask_first:
    - choices:
        "no": ["^.*(?:(?:no|don'?t|do not|no longer) (?:need|have) to (?:ask|check|confirm)|stop asking).*"]
        "yes":
          - ^.*\b%consent%\b[^.]{0,40}(?:before|first|ahead of|in advance|prior to|each time|%from_now_on%).*
          - ^.*\b(?:before|never|nothing|no|don'?t|do not|requires?|needs?)\b[^.]{0,70}\b%consent%\b.*
      needs: [['chang\w+|modif\w+|adjust\w+|alter\w+|edit\w*|touch\w*|updat\w+|apply\w*|(?:any|no)thing|%from_now_on%']]
      unless:
        - (?:i|we)(?:\ will|'ll|'d| should| must| (?:need|have|want|wanted) to)? (?:have )?(?:ask|check|confirm)\w*|let me
        - (?:you|somebody|someone) (?:\w+ )?(?:changed|moved|updated)|did(?:n't| not)|never (?:asked|agreed|approved)

# Any other clause is an open fact if it starts like one of these,
open_facts:
  - ^(?:%lead_in%[,:]? )*(?:we(?:'re| are(?:n't)?|'ve been| have been) %adverbs%(?:not )?%standing%|we %adverbs%%stative%)
  - ^(?:%lead_in%[,:]? )*we(?:'ve| have)? %adverbs%(?:have|got) (?:about |around |over |roughly )?(?:\d+|two|three|four|five|six|ten|offices)
  - ^(?:%lead_in%[,:]? )*we %adverbs%(?:have an? (?:\w+ )?(?:office|branch|team|subsidiary|contract|policy)|need [\w -]{2,40} on (?:every|each|all|our))
  - ^(?:%lead_in%[,:]? )*we(?:'ve| have)? (?:switched|moved|migrated) (?:our \w+ )?(?:from \w+ )?to \w+(?:\ \w+)? for
  - ^(?:%lead_in%[,:]? )*%ours%(?:\ [\w'-]+){1,4} %adverbs%(?:is|are|has|needs?|must|%stative%)
  - ^(?:%lead_in%[,:]? )*(?:every|each|all|our)(?:\ \w+){0,2} (?:invoice|purchase|order|payment)s? (?:needs?|must|requires?|should|ha(?:s|ve) to)
  - ^(?:%lead_in%[,:]? )*(?:%proper_name% %adverbs%(?:runs|handles|manages|leads|owns|looks after|is) our|there are (?:\w+ ){1,2}of us)
# unless it tells of a passing matter, or of something that the billing records know better.
passing:
  - charged|charges?|billed|refund\w*|twice|double|duplicate|money|card|plan|(?:latest|last) (?:invoice|bill|payment)
  - errors?|problems?|issues?|questions?|wrong|broken|down|missing|stuck|blank|slow|expired|incorrect|higher|different
  - fail\w*|declin\w+|bounced|overdue|late|unpaid|(?:un)?happy|angry|upset|furious|confused|away|sick|holiday|vacation
  - again|today|yesterday|tomorrow|right now|at the moment|this|these|still|too|you|your
  - (?:is|are|\w+'re) (?:not |now |currently )?(?!billing|accounting|marketing)\w+ing

# With words such as "this week", one of these makes a temporary fact.
arrangements:
  - (?:send|forward|deliver|ship|mail|post|direct|reach|contact|call|copy|cc|use|hold) \w+|office is closed|is covering
  - (?:i|we)(?:'m|'re|'ll be| am| are| will be) (?:away|out|off|travell?ing|on (?:leave|holiday|vacation)|staying|unreachable|closed)
