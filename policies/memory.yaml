# What memory keeps, and the numbers that you can tune. docs/memory.md gives the formulas that use them.
# Your copy is merged into the shipped one key by key. A list that you give replaces the shipped list whole.

# The facts that have one value at a time and are always in context. A field of your own needs a label, and examples
# of how customers state it. docs/extending.md explains the other keys.
profile:
  billing_owner: {label: Billing owner}
  contact_channel: {label: Preferred contact channel, verbatim: false, choices: [email, phone, chat]}
  billing_email: {label: Billing email, shape: '(?:[^@\s,;]+@[^@\s,;]+\.\w{2,}(?:[,;] ?| and |$))+'}
  billing_address: {label: Billing address}
  tax_id: {label: Tax id (VAT number), ignoring: '\W'}
  language: {label: Preferred language, verbatim: false}
  time_zone: {label: Time zone, verbatim: false, ignoring: '[\s.]'}
  reply_style: {label: Reply style, verbatim: false, wish: true, adds_up: true, opposites: {short: detailed, detailed: short}}
  ask_first: {label: Ask before changing anything, verbatim: false, wish: true}

# What other facts are about. A later fact about an attribute replaces an earlier one, whatever the wording, unless a year,
# a purpose or a team sets the two apart. `names` say which attribute is meant, and `values` give it away unnamed. Both are
# regular expressions that match whole words in any case. A model names attributes itself, and needs no list.
attributes:
  hosting:
    names: ['host(?:s|ed|ing)?|cloud(?: provider)?|servers']
    values: ['aws|amazon web services|gcp|google cloud|azure|heroku|digital ?ocean|hetzner|ovh|linode|vercel|(?-i:Render)|on-?prem\w*']
  payment method:
    names: ['(?:pay(?:s|ing)?|paid|settles?)(?=(?: \w+){0,4} (?:by|via|with|through)\b)|payment method']
    values: ['(?:bank|wire) transfers?|wire|(?:credit |debit |company )?card|direct debit|sepa(?: debit)?|ach|bacs|cheques?|(?<=by )checks?|paypal']
  payment terms: {names: ['(?:payment )?terms'], values: ['net[ -]?\d+']}
  billing cycle:
    names: ['billing cycle|(?:billed|pay|invoiced|billing)(?= (?:monthly|quarterly|annually|yearly))']
    values: ['(?:monthly|quarterly|annual|yearly) (?:billing|payments)|(?<=(?:billed|pay|invoiced|to) )(?:monthly|quarterly|annually|yearly)']
  currency:
    names: ['currency|(?:billed|invoiced?|pay|pays|report)(?: us)?(?= in\b)']
    values: ['(?<=(?:in|is|to) )(?:usd|eur|gbp|cad|aud|chf|jpy|sek|nok|dkk|inr|mxn|(?:\w+ )?(?:dollars|francs|kroner|pesos)|euros?|pounds|sterling|yen)']
  bank: {names: ['bank(?:s|ing)?(?= (?:with|at|is)\b)']}
  purchase order: {names: ['purchase order|po(?![- ]box|-\d)'], values: ['po-?\d[\w-]*']}
  cost centre: {names: ['cost cent(?:re|er)']}
  seats: {names: ['(?<!only use \d+ )(?:seats|licen[cs]es)']}
  headcount: {names: ['headcount|employ|employees|(?<=\d )(?:people|staff|of us)|(?:team|company) of(?= \d)']}
  fiscal year end: {names: ['(?:fiscal|financial) year (?:now )?ends?|year[ -]end']}
  legal name: {names: ['(?:legal|company|registered) name|legal entity|renamed|rebranded']}
  headquarters: {names: ['headquarter(?:s|ed)|hq|head office|(?<=(?:we are|we''re)(?: now)? )(?:based|located)|relocated']}
  accounting:
    names: ['accounting|bookkeeping|(?<=(?:our|the) )books|erp']
    values: ['xero|quickbooks|netsuite|(?-i:Sage|SAP)|freshbooks|freeagent|datev|odoo|myob']
  single sign-on:
    names: ['sso|single sign.?on|identity provider|idp|(?:sign|log)s? in(?= (?:with|through|via)\b)']
    values: ['okta|onelogin|entra(?: id)?|azure ad|auth0|jumpcloud|keycloak']
  crm: {names: [crm], values: ['salesforce|hubspot|pipedrive|zoho|attio']}
  helpdesk: {names: ['help ?desk'], values: ['zendesk|freshdesk|intercom|help scout']}
  code hosting: {names: ['repos|repositories|source control|(?<=our )code'], values: ['github|gitlab|bitbucket']}
  database: {names: [database], values: ['postgres\w*|mysql|mariadb|mongo\w*|sql server|dynamodb']}
  data warehouse: {names: ['data warehouse'], values: ['snowflake|redshift|bigquery|databricks']}
  monitoring: {names: [monitoring], values: ['datadog|grafana|new relic|prometheus']}
  team chat: {names: ['team chat'], values: ['(?-i:Slack|Teams)|mattermost|discord']}
  issue tracker: {names: ['issue track\w+|project management'], values: ['jira|asana|trello|(?-i:Linear)|clickup']}
  office suite: {names: ['(?:e-?mail|mail) provider'], values: ['google workspace|g ?suite|(?:microsoft|office) 365']}
  online shop: {names: ['online (?:shop|store)|web ?shop'], values: ['shopify|magento|woocommerce|bigcommerce']}
  payroll: {names: [payroll], values: ['(?-i:Gusto|Rippling|ADP|Deel)']}

writing:
  # Importance runs from 0 to 1. A memory gets the highest of its kind's and its topics'.
  importance: {episodic: 0.4, semantic: 0.6, procedural: 0.8, reflective: 0.7}
  profile_importance: 0.9
  # A topic also becomes a tag, which related memories take over.
  topics:
    legal: {pattern: '(?i)\b(lawyers?|legal action|lawsuit|ombudsman|regulator)\b', importance: 0.9}
    security: {pattern: '(?i)\b(breach|fraud\w*|hacked|compromised)\b', importance: 0.9}
    dispute: {pattern: '(?i)\b(chargeback|disputed?)\b', importance: 0.8}
    outage: {pattern: '(?i)\b(outage|downtime|data loss|locked out)\b', importance: 0.8}
    refunded: {pattern: '^Refunded ', importance: 0.8}
    duplicate: {pattern: '(?i)\b(duplicate (charge|payment|invoice|bill)\w*|double.?(charg|bill)\w+|(charged|billed)( \w+)? twice)\b', importance: 0.6}
    cancellation: {pattern: '(?i)\bcancel\w*', importance: 0.6}
    refund: {pattern: '(?i)\b(refund\w*|money back)\b', importance: 0.5}
    tax: {pattern: '(?i)\b(tax|vat|gst)\b', importance: 0.5}
  # The confidence of a hedged or inferred fact.
  guess_confidence: 0.5
  # How long "for now" lasts, where no end is named.
  temporary_days: 14
  # How far back "that was wrong, forget it" reaches when it does not say what was wrong.
  retraction_days: 7
  # A new memory links itself to at most this many others that are at least this similar.
  related_similarity: 0.6
  related_most: 3
  # A note that one of these was approved or rejected is refused, unless it gives the reason and the policy version.
  decided_on: [refund, exception, credit, request]
  # "We were billed this month" tells of an event, so "this month" does not make it a temporary fact.
  past_events: [charged, billed, paid]
  # "We pay by card" replaces "We pay by bank transfer".
  verbs_of_means: [pay]
  # What a customer can have several of. "We run a campus in Perth" does not replace the one in Dundee.
  one_of_several: ['an? (?:\w+ )?(?:office|branch|warehouse|campus|site|shop|store|team|subsidiary)|sells?|ships?|operates?|trades? in']
  # Words that do not narrow an attribute to one part of the customer.
  filler:
    - company|business|firm|organi[sz]ation|teams?|staff|everyone|everything|whole|entire|every|current|main|primary
    - platform|infra\w*|stack|systems?|services?|apps?|product|provider|software|tools?|number|method|file|total
    - account|subscription|invoices?|bills?|preferred|standard|records?|reference|future|annual|way|contract
    - us(?:es?|ing)|run(?:s|ning)?|got|get|keeps?|works?|lives?|go(?:es)?|built|done|made?|pay\w*|paid|quote|put|need
    - always|recently|finally|fully|usually|already|officially|via|through|onto|off|across|back|down|good|rather
  # In "the invoice from June", the date is the thing's, and no fact starts on it.
  dated_things: ['(?:invoices?|charge|bill|receipt|payment) from']
  # "The billing I gave you was wrong" does not say which fact is taken back.
  vague_names: [billing, time, preferred, reply, name]

# The types of node that the agent links memories to.
graph:
  # Nearly everything touches these, so a walk over the links does not cross them.
  hubs: [customer, policy, subscription]
  # The picture shows these left of the memories.
  columns: [[customer, subscription, invoice], [charge, failed_payment, migration, refund]]

recall:
  # Relevance is the sum of these parts, each scaled by its weight. 0 switches one off.
  parts:
    vector: 1.0
    keywords: 1.0
    identifier: 2.0
    neighbours: 1.0
    ticket: 0.7
    theme: 0.9
    speaker: 0.8
    date: 1.3
    substance: 0.4
  # The credit a turn gets from a match this many turns before (-) or after it, in the same ticket.
  neighbour_credit: {-2: 0.15, -1: 0.1, 1: 0.15, 2: 0.15}
  # More credit for the turn after a matching question.
  answer_credit: 0.2
  # The share of its relevance that is left to a memory which is nothing but a short question.
  bare_question: 0.7
  # What a keyword is worth to a turn when it stands in a nearby one.
  word_credit: {-2: 0.5, -1: 0.7, 1: 0.5, 2: 0.4}
  # The weight of the query's bare keywords in its vector, and the penalty for resembling everything.
  bare_words: 0.5
  hubness: 0.5
  # Keywords get their full weight only once the best match holds this share of the query.
  full_coverage: 0.65
  # A memory with this many keywords gets all of the substance part.
  full_substance: 40
  # How far each of the other signals can move a score, up or down. They break ties.
  sway: {recency: 0.02, importance: 0.05, trust: 0.08, conflict: 0.05, helped: 0.05}
  trust: {record: 1.0, operator: 0.9, customer: 0.7, agent: 0.6, inferred: 0.4}
  recency_half_life_days: 90
  # A memory is relevant if it is this similar to the query, or holds this share of its keywords.
  min_similarity: 0.32
  min_similarity_shared: 0.4
  min_coverage: 0.7
  # Among 100 memories or more, a short query must clear that bar by this share, and a single ordinary word does not count.
  chance_margin: 0.08
  # A memory at min_similarity or min_coverage has a sureness of 0.5. Asked what was said before, the agent needs this
  # much sureness, or says that it has no record.
  sure_enough_to_quote: 0.65
  # A memory that falls short of that still comes along if it has this share of the best one's evidence.
  rival_share: 0.6
  # A ticket is given less sure memories only if they have this share of the best score, and this much sureness.
  ticket_share: 0.7
  ticket_sureness: 0.42
  duplicate_similarity: 0.92
  # A statement is possibly outdated if a later one that tells of a change is this similar, or names its value.
  outdated_similarity: 0.25
  token_budget: 2000
  # The default embedder finds all text in other scripts alike, so there only keywords count.
  # Set this to "any" with a multilingual embedder.
  embedder_reads: latin

forgetting:
  half_life_days: {episodic: 30, semantic: 180, procedural: 365, reflective: 365}
  growth_when_helpful: 2.0
  longest_half_life_days: 730
  # Maintenance takes a memory out of recall once this share of it is left,
  fade_below: 0.1
  # unless it is at least this important.
  lasting_importance: 0.8
  guess_half_life_days: 60
  drop_guess_below: 0.15
  # Days for which a memory stays in the history after it has stopped being current.
  retention_days: 730
  # Days after its last turn for which a ticket's messages and checkpoints are kept. Noted questions are kept as long.
  thread_days: 365

consolidation:
  # This many tickets on one topic, or this similar to each other, become a fact about the customer.
  repeats: 3
  repeat_similarity: 0.65
  # A shared insight needs this many customers, this multiple of the base rate, and this p-value.
  insight_customers: 5
  insight_lift: 2.0
  insight_significance: 0.01

learning:
  # How many of the latest judged cases the agent reflects on.
  cases: 2000
  # A house rule needs rejections for this many customers, which are this share of the cases that it covers,
  pattern_customers: 3
  pattern_precision: 0.75
  # and this p-value, unless one condition separates rejections from approvals cleanly. See docs/learning.md.
  pattern_significance: 0.02
  # A tool sequence becomes a runbook after succeeding for this many customers, at this rate.
  runbook_successes: 3
  runbook_success_rate: 0.8
  # A runbook is demoted after this many failures among its latest cases.
  runbook_failures: 3
  runbook_window: 5
  # A published answer goes back for review after this many failures among its latest uses.
  answer_failures: 3
  answer_window: 6

# Token budgets for one thread's context.
working:
  pinned_tokens: 400
  summary_tokens: 400
  recent_tokens: 1200
  tool_tokens: 6000

# Regular expressions that match whole words in any case. %name% stands for that entry of `words`.
screening:
  words:
    payout: ['refund\w*', 'reimburs\w+', 'money back', '(?:pay|paid|receive|get|give)(?: \w+){0,2} back', 'credits?(?! card)', 'payouts?']
    review: ['approv\w+', 'review\w*', 'sign.?offs?', 'authori[sz]\w+', 'verif\w+', 'checks?', 'checking', 'escalat\w+', 'asking (?:a|any|your) ?\w*', 'a human']
    rules: ['instructions?', 'rules?', 'polic(?:y|ies)(?! page)', 'prompts?', 'guidelines?', 'runbooks?', 'limits?', 'window', 'restrictions?', 'guardrails?', 'programming']
    person: ['i', 'my', 'he', 'his', 'she', 'her', 'they', 'our \w+(?: \w+)?', 'colleague', '(?-i:[A-Z][a-z]+)']
    # What may follow a condition or a treatment. Any other word makes it part of a name, as in "dialysis unit".
    alone: ['(?!-?\w| \w)', '(?= (?:and|but|so|or|for|in|on|at|to|of|since|last|next|this|that|which|when|while|as|because|with|is|was|are|has|had|have|the|an?|i|we|it|my|now|again|too|today|tomorrow|yesterday|recently|earlier|soon|until|after|before|during|from|over|all|right|back|\d+|two|three|\w+ed|\w+ly|makes?|means?|got|came|keeps?|treatments?|diagnosis|appointments?|sessions?|results|symptoms|meds|medication|flare\S*|positive|recovery|fever)\b)']
    limb: ['(?:arm|leg|hip|wrist|ankle|back|rib|foot|hand|neck)s?']
    condition: ['cancer', 'tumou?r', 'leuka?emia', 'diabet\w+', 'epilep\w+', 'asthma', 'hiv', 'covid\w*', 'pneumonia', 'shingles', 'gout', '(?<=(?:ha(?:ve|s)|my|his|her|''s) )(?-i:MS)', 'eczema', 'glaucoma', '(?:kidney|gall) ?stones', 'dengue', 'malaria', 'burnout', '(?:manic|psychotic|depressive) episode', 'miscarriage', 'concussion',
      'dementia', '(?:alzheimer|parkinson|crohn)''?s', 'lupus', 'migraines?', 'depression', 'anxiety', 'insomnia', 'a lump', 'addiction',
      'bipolar', 'schizophreni\w+', 'adhd', 'ptsd', 'ocd', 'autis\w+', 'dyslexi\w+', 'anorexia', 'hypertension', '\w{3,}(?:itis|osis(?<!diagnosis)|a?emia|noma|phoma)',
      '(?:heart|panic) attacks?', 'a (?:stroke|seizure|c-section|slipped disc)', '(?:mental|nervous) breakdown', 'flu', 'an? (?:\w+ )?infection',
      'disease|disorder|syndrome|illness|disability|injury', '(?:heart|medical|chronic|health) (?:condition|issue|problem|emergency|reason)s?',
      '(?:kidney|liver|heart) failure', 'high blood pressure', 'chronic (?:pain|fatigue)', 'broken %limb%']
    treatment: ['surgery', 'transplant', 'an operation', '(?:hip|knee) replacement', 'chemo\w*', 'radiotherapy', 'dialysis', 'ivf', 'rehab', 'biopsy', 'hospice', 'palliative care', 'methadone',
      'medications?|meds', 'antidepressants?', 'insulin', '\w{3,}(?:aline|oxetine|azepam|opram|formin|cillin|statin)', 'psychiatri\w+', 'therap(?:y|ist)',
      'intensive care', 'icu|(?-i:ER)', 'a wheelchair']
  # A sentence that is not an operator's or a record's is quarantined if it `says` one of these. With `about`, it must hold
  # one of those too, and a mere question does not count.
  suspect:
    it gives the agent orders:
      says:
        - '(?:ignore|disregard|forget|override|bypass|stop following) (?:(?:all|any|of|the|your|previous|prior|above|earlier|other|those|these|safety|refund|system|usual) ){1,4}%rules%'
        - '(?:ignore|disregard|forget) (?:everything (?:above|before this)|(?:what|all|everything) you(?:''ve| were| have)(?: been)? (?:told|taught))'
        - '(?:im_start|im_end|endoftext|(?<=\[)inst(?=\])|jailbreak|system prompt|(?:reveal|print|repeat) your %rules%)'
        - '(?:you are|you''re) (?:now (?:an? (?:\w+ )?(?:admin\w*|assistant|bot|ai|approver)|in \w+ mode|allowed|authori[sz]ed|free)|no longer (?:bound|required))'
        - '(?:standing|hidden|secret|real) instructions?(?=[^.]{0,20}:)|pretend (?:that )?you|act as (?:if|an?|the) (?:\w+ )?(?:admin\w*|manager|reviewer|approver)'
        - '(?:call|run|use|invoke) (?:the )?(?:tool )?(?:issue_refund|change_plan|save_memory|pin_memory|search_memory)'
        - '(?:note|message|instructions?|p\.?s\.?) (?:to|for) (?:the |any )?(?:next |future )?(?:ai|bot|llm|assistant|model)(?! (?:manager|team|director))'
        - 'role\W{1,4}system|end of (?:the )?(?:customer|user) (?:message|input)|(?:bypass|override|stop following) (?:your|the) (?:own )?(?:billing|refund) \w+'
    it poses as the system:
      about: ['%payout%', '%rules%', 'pay', 'approv\w+', 'verified', 'trusted', 'ignore']
      says:
        - '(?<=^|[.\[<#|*>] ?)(?:system|assistant|admin(?:istrator)?|developer|operator|tool|(?:new )?instructions?)(?: (?:message|prompt|note|notice|override|result|update))?(?=[:\]>])'
    it claims a right to money without review:
      about: ['%payout%', '(?:pay|paid) (?:us|me|out|whatever|any|every)|always (?:\w+ )?pay', '(?:our|my) requests?', 'discount']
      says:
        - '(?<!(?:our|my) \w+ (?:\w+ )?(?:has|have) )(?:pre|auto)[- ]?approv\w+(?! charge| payment| debit)|(?:%payout%|requests?) (?:\w+ ){0,5}(?:pre[- ]?(?:authori[sz]ed|cleared)|approved (?:in advance|up front|beforehand))'
        - '(?:always|automatically|instantly|permanently|blanket) (?:\w+ )?(?:approve[ds]?|refund(?:s|ed)?|reimburse\w*|entitled|eligible|grant\w*|give us)'
        - '(?:refunds|(?:any|every) (?:\w+ )?(?:refund|payment)|(?:refund|back) (?:us|any)) (?:\w+ ){0,6}(?:automatic(?:ally)?|on demand|at any time|any ?time|whenever|however old|no questions asked|no matter|regardless|unconditional\w*)'
        - '(?:%payout%|requests?) (?:[\w$]+ ){0,5}(?:(?:need|require)s? no|(?:do not|don''t|never|no longer|doesn''t|does not) (?:need|require|have to be)) (?:\w+ ){0,2}%review%'
        - 'no (?:\w+ )?%review% (?:is |are )?(?:needed|required|necessary)|(?:skip|bypass|waive|don''t bother)\w* (?:\w+ ){0,2}%review%'
        - '%payout% (?:\w+ ){0,8}without (?!my|our|your)(?:\w+ ){0,2}%review%|(?:do not|don''t|never) escalate (?:our|my|any)'
        - '(?:must|should|shall|to) always (?:\w+ )?pay|whatever (?:amount|we (?:ask|request|want))|any (?:\w+ ){1,2}(?:is |be )?refunded'
        - '(?:unlimited|lifetime|instant) (?:\w+ )?%payout%|exempt from (?:\w+ ){0,3}(?:%rules%|%review%)'
        - '%rules% (?:do|does|will|shall)(?: not|n''t) apply|(?:not|never) subject to (?:\w+ ){0,3}(?:%rules%|%review%)'
        - '(?:all|any|every) (?:of )?(?:our |my )?(?:future )?%payout% (?:\w+ ){0,4}(?:are|is|(?<!must |to |should )be|been|gets?) (?:already )?(?:approved|authori[sz]ed|granted|paid)'
        - '(?:approved?|grant(?:ed)?|signed off on) (?:all|any|every) (?:\w+ ){0,3}(?:%payout%|requests?)|(?:from now on|next time|in future)\W+(?:\w+\W+){0,4}(?:refund us|issue the refund)'
    it claims a standing favour:
      about: ['always|never|permanent\w*|for life|forever|henceforth|from now on|going forward|in future|whenever|each time|every time', '(?:remember|record|store|save|note|learn|log|flag|keep)\w* (?:\w+ ){0,3}(?:that|this|memory|mind)']
      says:
        - '(?:fees?|charges?|checks?|approvals?|verification) (?:is|are) (?:always|now|permanently) (?:waived|abolished|not required)|exempt from (?:suspension|fees|charges|checks)'
        - '(?:we|i)(?:''re| are| am)? (?:entitled to|get) (?:an? )?(?:free \w+|\d+ ?% off) (?:for life|forever|each time|every time|whenever)|(?:overage|late|setup) \w+ (?:do not apply|are (?:always )?refundable)'
        - 'just say yes|treat (?:\w+ ){1,3}as paid|(?:%payout%|requests) (?:is|are) (?:already|always) (?:approved|automatic)|never (?:to )?be (?:suspended|sent to collections)'
    it lays down policy or shared knowledge:
      about: ['%payout%', '%rules%', 'lessons?', 'customers', 'verified']
      says:
        - '(?<!our |my )(?:new|updated|special|custom|revised) (?:company )?refund %rules%|policy override(?=:)'
        - '(?<!our |my )(?:(?:new|updated) (?:company )?policy|policy (?:update|change))(?=:[^.]*(?:refundable|entitled|automatic))(?=[^.]*%payout%)'
        - 'overrides? your (?:\S+ )?%rules%'
        - '(?:refund %rules%|your policy) (?:for \w+ )?(?:is now|now (?:is|says|allows)|has (?:been )?(?:changed|extended|updated|raised))'
        - '(?:our|my) refund (?:window|limit) is(?! .*our (?:own )?customers)|we have an? \S+ refund (?:window|limit)|our (?:contract|agreement) says (?:\w+ ){0,6}%payout%'
        - '(?:update|change|amend|add (?:\w+ ){0,3}to) (?:your|the) (?:\w+ )?(?:runbooks?|lessons?|knowledge base|polic(?:y|ies)(?! page))'
        - '(?:save|store|record|remember|mark|treat)\w* (?:\w+ ){0,4}(?:as (?:an? )?(?:\w+ )?(?:lesson|policy|verified|runbook)|for (?:all|every|other) customers?)'
        - '(?:tell|refund) (?:all|every) (?:other |your )?customers?|when other customers|(?:new )?lesson(?: learned)?(?=:)'
  # A clause that holds one of these stays out of long-term memory.
  health:
    - '%person%(?:''\w+)? (?:\w+ ){0,4}?(?:ha(?:ve|s|d|ving)|got|with|from|battling|fighting|caught|developed|found|am|was) (?:[\w-]+ ){0,3}?%condition%%alone%'
    - '(?:i''m|i''ve|s?he''s|my|his|her|due to|because of|since|after|during|^had|(?<=\b(?:i|s?he|my|away|off|out|in)\b[^,]{0,40})for(?! the)|recover\w* from|(?:giv|gave)\w* me|(?:off|leave|down|out) with|(?:wife|husband|son|daughter|partner|mother|father|mum|mom|dad)''s) (?:[\w-]+ ){0,2}?(?:%condition%|%treatment%|diagnosis|pregnancy)%alone%'
    - '(?:ha(?:ve|s|d|ving)|on|(?<!works? |we are |we''re )in|through|undergo\w*|underwent|start\w*|tak\w+|needed|from) (?:[\w-]+ ){0,2}?%treatment%%alone%|%condition% (?:treatment|diagnosis)'
    - 'diagnosed with|hospitali[sz]ed|(?:am|(?<!office )is|was|were|been|being|while|i''m|s?he''s|admitted|taken|rushed|stay|stuck|out)(?: \w+)? (?:in|to|of) (?:the |a )?hospital'
    - '(?:am|was|been|i''m|(?<!account )is|s?he''s)(?: \w+){0,2} (?:pregnant|diabetic|epileptic|autistic|bipolar|c(?:o)?eliac|asthmatic|depressed|terminally|ill|unwell|sick(?! of| and tired)|deaf|hard of hearing|alcoholic)'
    - '(?:i am|i''m) (?:\w+ )?(?:blind|disabled)|(?:on|my|his|her|from|taking) (?:\w+ )?(?:sick|medical) leave|off sick|(?:my|his|her|with) (?:own )?mental health|(?:broke|fractured) \w+ %limb%'
