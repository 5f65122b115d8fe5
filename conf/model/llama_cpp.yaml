# A model that llama.cpp serves.
# model=llama_cpp model.base_url=http://localhost:8080/v1 model.name=NAME model.revision=LABEL
component: llama_cpp
base_url: ???
route: completions
concurrency: 1  # in turn, a file's gaps reuse the server's cache of its prompt
timeout: 600
