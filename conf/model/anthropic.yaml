# Claude on Anthropic's API, with the key in ANTHROPIC_API_KEY.
# model=anthropic, or with model.name=SNAPSHOT
component: anthropic
name: claude-haiku-4-5-20251001
