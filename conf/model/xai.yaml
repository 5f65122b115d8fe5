# Grok on xAI's API, with the key in XAI_API_KEY.
# model=xai, or with model.name=SNAPSHOT
component: xai
name: grok-4.20-0309-reasoning
timeout: 900  # the token limit does not bound its reasoning
