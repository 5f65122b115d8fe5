# A model that Ollama serves.
# model=ollama model.base_url=http://localhost:11434/v1 model.name=NAME model.revision=LABEL
component: ollama
base_url: ???
route: chat  # Ollama's completions route also wraps a prompt in the model's template
concurrency: 1
timeout: 600
