# A deployment on Azure OpenAI, with the key in AZURE_OPENAI_API_KEY.
# model=azure model.base_url=https://RESOURCE.openai.azure.com/openai/v1 model.name=DEPLOYMENT model.revision=MODEL_VERSION
component: azure
base_url: ???
