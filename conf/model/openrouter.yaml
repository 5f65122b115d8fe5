# A model on OpenRouter, with the key in OPENROUTER_API_KEY.
# model=openrouter, or with model.name=MAKER/SNAPSHOT
component: openrouter
name: openai/gpt-4o-mini-2024-07-18
