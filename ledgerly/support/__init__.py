"""The support domain, which is the part to replace for another business. It reads no text, and knows no LangGraph."""
