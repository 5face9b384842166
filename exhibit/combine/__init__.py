"""From members to pictures: select, group, sum and combine."""
