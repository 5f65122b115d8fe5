# Three words in four must agree.
component: word_overlap
share: 0.75
