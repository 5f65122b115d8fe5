# GPT-4o on OpenAI's API, the analyser in the thesis.
component: openai
name: gpt-4o-2024-08-06
