# A model behind OpenAI's API, or any that is compatible.
# model=openai model.name=gpt-4.1-mini-2025-04-14, with the key in OPENAI_API_KEY
component: openai
