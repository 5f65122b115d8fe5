# GPT-4o mini on OpenAI's API, the designer in the thesis.
component: openai
name: gpt-4o-mini-2024-07-18
