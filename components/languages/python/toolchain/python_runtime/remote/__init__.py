"""Lets tests use a solution that runs in another process.

`link` carries requests and answers as JSON, and `codec` says what stands for each object in them.
Immutable `values` are copied, `containers` are copied and kept in step by `sharing`, and any other
object stays where it is, behind one of the `proxies`, which asks for one of the `operations`.
Both processes run this code. Only the tests' side is `guarded`: it trusts nothing that it receives.
"""
