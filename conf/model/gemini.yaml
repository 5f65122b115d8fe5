# Gemini on Google's API, with the key in GEMINI_API_KEY. Its stable versions have no date.
# model=gemini, or with model.name=VERSION
component: gemini
name: gemini-3.8-flash
