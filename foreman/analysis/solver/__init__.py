"""Proofs about Gates. This is the only package that imports z3.

The encoding allows everything that can really happen, and perhaps more: what it cannot model may go either way. So
finding nothing is a proof, and whatever is found is put to the real Gates before it is believed.
"""
