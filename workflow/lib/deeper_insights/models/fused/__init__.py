"""The `fused` engine: a whole training in one compiled loop.

It trains networks of one or two layers Σ Tₖ(S) H Wₖ, over a range of Chebyshev terms k.
The GCN is the single term T₁(Â) = Â, and the fully connected network is T₀ = I.
"""
