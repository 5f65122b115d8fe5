# A model on DeepSeek's API, with the key in DEEPSEEK_API_KEY. It has no snapshots to name.
# model=deepseek model.revision=DATE
component: deepseek
name: deepseek-flash
