# For `open_memory` alone: how its built-in reader finds what a person says about themselves. A model needs only the first
# entry. The patterns are regular expressions that match whole words in any case. %name% stands for that entry of `words`.

# These fields of memory.yaml are a business's. To have one, name it in `profile=`.
left_out_of_the_profile: [billing_owner, billing_email, billing_address, tax_id]

# A sentence of no known shape is a fact if the classifier, trained on personal_statements.yaml, is this sure.
sure: 0.7

words:
  lead_in:
    - also|and|but|so|oh|ok|okay|hey|hi|well|honestly|actually|personally|fyi|btw|update|news|these days|nowadays|lately|now
    - i(?:'ve| have)? changed my mind|change of (?:mind|heart|plans?)|on second thoughts?
    - just so you know|for (?:the record|context|reference)|heads up|turns out|from now on|going forward|in future|as a rule|since|as
    - (?:please )?(?:note|remember|keep in mind|bear in mind|don't forget)(?:\ that)?|i think|i(?:'ve| have)? (?:decided|realised|realized)(?:\ that)?
  start: ['^(?:%lead_in%[,:!]? )*']
  # A model that saves a fact may write "the user" for "I".
  i: ['i|(?:the )?user']
  i_am: ['i''?m|i am|(?:the )?user is']
  my: ['my|(?:the )?user''s']
  so: ['(?:(?:also|now|really|actually|just|still|much|do|absolutely|strongly|currently|recently|finally|definitely|totally|officially) )*']
  often: ['always|never|usually|normally|mostly|generally|only(?: ever)?|rarely|typically|tend to']
  not: ['(?:do|does) ?n[o'']?t|no longer|never']
  habit:
    - (?:eat|drink|drive|smoke|fly|work|use|speak|own|run|train|cook|play|ride|wear|write|code|read|travel|teach|swim|cycle|bike)s?
    - (?:commute|lift|shop|bank|rent|sleep|wake|meditate|volunteer|follow|support|collect|watch|listen|walk|climb)s?|stud(?:y|ies)
  diet: ['vegetarian|vegan|pesc[ae]tarian|plant.based|keto|paleo|halal|kosher']
  name: ['(?-i:\p{Lu})[\w''-]*(?:\ (?-i:\p{Lu})[\w''-]*)*']
  what: ['(?P<what>\S.{1,100})']

# The shapes of a clause that states a lasting fact. The first that fits counts. Two facts with one `attribute` cannot both
# be true, so the later one replaces the other. Without an `attribute`, it is the clause's `what`. With `needs`, the sentence
# must hold one of those too. With `has_rivals`, second thoughts replace a fact that ends in the same word, such as "seats".
# With `rather`, its `what` must be closer in meaning to the first description than to the second.
statements:
  name:
    attribute: name
    says: ['%start%(?:%my% name(?:''s| is)|(?:please |just |you can )?call me|i go by) (?!back|at|on|in|when|if|an?\b|later|after|before)%what%']
  home:
    attribute: home
    rather: ['a city, town or country where people live', 'software, an app, a company or a feeling']
    says:
      - '%start%(?:%i% %so%(?:%not% )?lives? in|%i_am% %so%(?:based|living) in) %what%'
      - '%start%(?:%i%|we)(?:''ve| have| has)? %so%(?:moved|relocated) (?:\w+ ){0,3}?to (?P<what>%name%)'
  employer:
    attribute: employer
    says:
      - '%start%(?:%i% %so%(?:%not% )?works?|%i_am% %so%working) (?:at|for) (?!night|home|weekends|\d)%what%'
      - '%start%(?:%i%(?:''ve| have)? %so%)?(?:started|got|took) (?:a (?:new )?job|working) (?:at|with|for) %what%'
  job:
    attribute: job
    says: ['%start%(?:%i% %so%(?:%not% )?works?|%i_am% %so%working) as %what%']
  diet:
    attribute: diet
    says: ['%start%(?:%i_am%|%i%(?:''ve| have)? %so%(?:been|gone|went|become|became|keeps?|eats?)) %so%(?:not |no longer )?(?:an? )?(?:\w+ )?(?P<what>%diet%)']
  allergy:
    says: ['%start%(?:%i_am% %so%(?:\w+ly )?|%i% ha(?:ve|s) an? )(?P<what>(?:allergic|intolerant) to .{2,60}|[\w -]{0,30}(?:allergy|intolerance).{0,40})']
  age:
    attribute: age
    says: ['%start%(?:%i_am%|%i% %so%turned) (?P<what>\d\d)(?= years old| ?yo|\W*$| and)']
  own:
    says:
      - '%start%%my% (?:new |current )?(?P<what>(?:favou?rite|preferred|usual|default|go-to|main|home|daily|weekly|monthly|native|first language)(?:\ [\w-]+){0,3}?) (?:is|are)'
      - '%start%%my% (?:new |current )?(?P<what>(?:[\w''-]+ ){0,2}(?:name|birthday|anniversary|goal|size|pronouns|major|hometown|address)) (?:is|are)'
      - '%start%%my% (?:new |current )?(?P<what>[\w-]+(?:\ [\w-]+)?) is (?:now )?(?:called |named |an? )?%name%(?=(?: now)?\W*$)'
  taste:
    has_rivals: true
    says:
      - '%start%%i% %so%(?:(?:%often%|%not%) %so%)?(?:prefer|like|love|hate|enjoy|dislike|avoid|adore|detest|loathe)s? %what%'
      - '%start%(?:%i% %so%can(?:''?t|not) stand|%i_am% %so%(?:not |no longer )?%so%(?:an? (?:\w+ )?fan of|into|keen on|obsessed with)|%i%(?:''ve| have)? gone off) %what%'
  new_taste:
    has_rivals: true
    needs: ['from now on|going forward|in future|these days|always|now|changed my mind']
    says: ['%start%%i%(?:''d| would) %so%(?:prefer|rather(?: have| take| get)?) %what%']
  habit:
    has_rivals: true
    says:
      - '%start%%i% %so%(?:%often%) (?!(?:\w+ed|said|knew|got|thought|had|saw|heard|have|need|want|ask|know|mean)\b)%what%'
      - '%start%%i% %so%(?:%not% %so%)?(?P<what>(?!read\b)%habit% .{2,100})'
      - '%start%%i% %so%%not% (?P<what>%habit%)'
      - '%start%%i%(?:''ve| have)? %so%(?:stopped|quit|given up|gave up|taken up|took up) %what%'

# After a fact, a clause of this shape is another: "I like window seats, and no red-eyes".
continues: ['^(?:and |but |please )*(?:no|never|nothing|not) (?!idea|rush|worries|problem|thanks|sure|really|that|much|anymore|longer)(?P<what>\S.{1,60})']

# A clause with one of these is about the moment, or about the conversation.
passing:
  - this|that(?<!remember that|note that|mind that)|these(?! days)|those|it(?! when)|them|your|(?:how|what|the way) you|you(?=\W*$)|the (?:\w+ )?(?:one|idea|option|version|draft|answer|suggestion)
  - today|tonight|tomorrow|yesterday|right now|last night|in (?:19|20)\d\d|years ago

second_thoughts:
  - now|actually|instead|these days|nowadays|lately|any ?more|no longer|going forward|from now on
  - chang\w+ (?:of |my )?(?:mind|heart|plan)|second thoughts?|switch\w*|scratch that

# The words after one of these name what is no longer so.
given_up:
  - (?:instead of|rather than|no more|no longer|over(?= \w+(?:\ \w+)?\W*$)|(?:switched|moved|changed) from) (?P<what>[\w -]{2,40}?)(?= to\b| now\b|[^\w -]|$)
  - (?:stopped|quit|given up|gave up|gone off|sold|left|done with|%not%) (?P<what>[\w -]{2,40}?)(?= and\b| now\b| any ?more| last\b| in\b|[^\w -]|$)
