"""The membership audit: was this code in the training data of a model?"""
