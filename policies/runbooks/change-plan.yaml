title: Change a plan
when: The customer wants to upgrade, downgrade or switch to another plan.
intents: [plan_change]
steps:
  - {tool: get_subscription, why: See the current plan and which plans exist.}
  - {tool: change_plan, why: Propose the move once the plan is clear.}
