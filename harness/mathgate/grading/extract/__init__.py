"""From a reply to the answer that it asserts, without looking at the gold: bound, region, claim."""
