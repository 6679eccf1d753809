"""Long-term memory: observe, write, consolidate, retrieve, update or forget.

Start at `service.LongTermMemory`. Nothing here knows of refunds, so it can serve another agent.
"""
