"""The support domain, which is the part to replace for another business. It imports no `re` and no LangGraph."""
